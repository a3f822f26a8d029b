#include "tasks/NewTaskDialog.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "comparisons/ComparisonForm.h"
#include "operations/Comparisons.h"
#include "operations/Tasks.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"
#include "wording/PlainWords.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace countersign::ui {

namespace {

int rowOfField(const QFormLayout* form, QWidget* field)
{
    int row = 0;
    form->getWidgetPosition(field, &row, nullptr);
    return row;
}

} // namespace

NewTaskDialog::NewTaskDialog(Link& link, QWidget* parent, std::vector<PolicyView> policies, Offering offering)
    : StartDialog(link, parent,
                  offering == Offering::Anything ? Tr::tr("New task") : Tr::tr("New comparison"),
                  Tr::tr("Run"), std::move(policies))
    , m_offering(offering)
    , m_kind(named(new QComboBox, "kind", {}))
    , m_comparison(new ComparisonForm(link))
    , m_script(new PathField(PathField::Kind::File, "script", Tr::tr("the script"),
                             Tr::tr("A .py, .sh or .js file that writes to outputs/")))
    , m_parameters(named(new QPlainTextEdit, "parameters", {}))
    , m_expires(named(new QLineEdit, "expires", {}))
{
    m_parameters->setPlaceholderText(Tr::tr("Optional: NAME=VALUE, one to a line"));
    m_parameters->setTabChangesFocus(true);
    m_parameters->setFixedHeight(dp(64));
    m_kind->addItems({Tr::tr("Compare two tables, with no code"), Tr::tr("Run a script")});
    addRow(Tr::tr("What to do"), m_kind);
    addRow(m_comparison);
    addRow(Tr::tr("Script"), m_script);
    addRow(Tr::tr("Parameters"), m_parameters);
    addRow(Tr::tr("Give up after"), m_expires);

    preferPolicy(&PolicyView::mayCompare);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &NewTaskDialog::showKind);
    connect(this, &StartDialog::policyChosen, this, &NewTaskDialog::showPolicy);
    showPolicy();
}

void NewTaskDialog::showPolicy()
{
    for (PathField* field : std::exchange(m_inputs, {}))
        form()->removeRow(field);
    for (const InputView& input : policy().inputs) {
        if (input.fromSource)
            continue;
        const QString name = plainName(input.name);
        const QStringList& columns = input.columns;
        auto* field = new PathField(PathField::Kind::File, "input." + input.name, name,
                                    columns.isEmpty() ? Tr::tr("Any file")
                                                      : Tr::tr("A table with %1").arg(columns.join(", ")));
        field->setProperty("isVerbatim", true);
        QLabel* label = plainLabel(name);
        label->setForegroundRole(QPalette::PlaceholderText);
        form()->insertRow(rowOfField(form(), m_parameters), label, field);
        m_inputs[input.name] = field;
    }
    m_expires->setPlaceholderText(Tr::tr("Optional, as in 5m. The policy allows %1")
                                      .arg(describeDuration(policy().allows.lifeSeconds * 1s)));
    form()->setRowVisible(m_kind, policy().mayCompare && m_offering == Offering::Anything);
    showKind();
}

bool NewTaskDialog::isComparison() const
{
    return policy().mayCompare && m_kind->currentIndex() == 0;
}

void NewTaskDialog::showKind()
{
    for (int row = rowOfField(form(), m_script); row <= rowOfField(form(), m_expires); ++row)
        form()->setRowVisible(row, !isComparison());
    form()->setRowVisible(m_comparison, isComparison());
    if (isComparison())
        m_comparison->setPolicy(policy());
    refit();
}

Result<WorkDialog::Work> NewTaskDialog::work() const
{
    if (!isComparison())
        return scriptWork();
    return [this, comparison = TRY(m_comparison->comparison()), name = m_comparison->name(),
            earlier = supersedes(), title = title()](Client& client) -> Result<Done> {
        return follow(TRY(saveAndStartComparison(client, comparison, name, earlier, title)));
    };
}

Result<WorkDialog::Work> NewTaskDialog::scriptWork() const
{
    TaskRequest request{policy().name, policy().tenant, m_script->path()};
    request.supersedes = supersedes();
    request.title = title();
    if (request.scriptPath.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("Choose a script."));
    for (auto input = m_inputs.begin(); input != m_inputs.end(); ++input) {
        if (const QString path = (*input)->path(); !path.isEmpty())
            request.inputPaths[input.key()] = path;
    }
    for (const QString& line : m_parameters->toPlainText().split('\n', Qt::SkipEmptyParts)) {
        if (line.indexOf('=') < 1)
            return fail(ErrorCode::Usage, Tr::tr("Write the parameter \"%1\" as NAME=VALUE.").arg(line));
        request.parameters[line.section('=', 0, 0).trimmed()] = line.section('=', 1).trimmed();
    }
    if (!m_expires->text().trimmed().isEmpty())
        request.narrowing.expires = TRY(parseDuration(m_expires->text()));
    return
        [this, request](Client& client) -> Result<Done> { return follow(TRY(startTask(client, request))); };
}

} // namespace countersign::ui
