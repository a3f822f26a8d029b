#include "tasks/NewTaskDialog.h"

#include "base/Json.h"
#include "base/Units.h"
#include "client/Tasks.h"
#include "common/PathField.h"

#include "comparisons/ComparisonForm.h"
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace countersign::ui {
namespace {

constexpr int kFirstInputRow = 5;

} // namespace

NewTaskDialog::NewTaskDialog(Link& link, QWidget* parent, std::vector<QJsonObject> policies)
    : WorkDialog(link, parent, "New task", "Run")
    , m_policies(std::move(policies))
    , m_policy(named(new QComboBox, "policy", {}))
    , m_kind(named(new QComboBox, "kind", {}))
    , m_comparison(new ComparisonForm(link))
    , m_script(new PathField(PathField::Kind::File, "script", "the script",
                             "A .py, .sh or .js file that writes to outputs/"))
    , m_parameters(named(new QPlainTextEdit, "parameters", {}))
    , m_expires(named(new QLineEdit, "expires", {}))
{
    for (const QJsonObject& each : m_policies)
        m_policy->addItem(QString("%1 (%2)").arg(each["name"].toString(), each["tenant"].toString()));
    m_parameters->setPlaceholderText("Optional: NAME=VALUE, one to a line");
    m_parameters->setTabChangesFocus(true);
    m_parameters->setFixedHeight(3 * fontMetrics().height() + 12);
    m_expires->setPlaceholderText("Optional: sooner than the policy's limit, such as 5m");

    addRow("Policy", m_policy);
    addRow("Purpose", m_purpose);
    m_kind->addItems({"Compare two tables, with no code", "Run a script"});
    addRow("What to do", m_kind);
    addRow(m_comparison);
    addRow("Script", m_script);
    addRow("Parameters", m_parameters);
    addRow("Expires after", m_expires);
    const auto comparable = std::ranges::find_if(
        m_policies, [](const QJsonObject& each) { return each["may_compare"].toBool(); });
    m_policy->setCurrentIndex(
        comparable == m_policies.end() ? 0 : static_cast<int>(comparable - m_policies.begin()));
    connect(m_kind, &QComboBox::currentIndexChanged, this, &NewTaskDialog::showKind);
    connect(m_policy, &QComboBox::currentIndexChanged, this, &NewTaskDialog::showPolicy);
    showPolicy();
}

const QJsonObject& NewTaskDialog::policy() const
{
    return m_policies.at(m_policy->currentIndex());
}

void NewTaskDialog::showPolicy()
{
    m_purpose->display(policy()["purpose"].toString(), Tone::Muted);
    for (PathField* field : std::exchange(m_inputs, {}))
        form()->removeRow(field);
    QWidget* previous = m_script->findChildren<QWidget*>(Qt::FindDirectChildrenOnly).last();
    for (const QJsonObject& input : objectsOf(policy()["inputs"])) {
        if (input["from_source"].toBool())
            continue;
        const QString name = input["name"].toString();
        const QStringList columns = stringsOf(input["columns"]);
        auto* field = new PathField(PathField::Kind::File, "input." + name, "the input " + name,
                                    columns.isEmpty() ? "Any file" : "A table with " + columns.join(", "));
        form()->insertRow(kFirstInputRow + static_cast<int>(m_inputs.size()), plainLabel("Input: " + name),
                          field);
        m_inputs[name] = field;
        for (QWidget* part : field->findChildren<QWidget*>(Qt::FindDirectChildrenOnly))
            setTabOrder(std::exchange(previous, part), part);
    }
    form()->setRowVisible(m_kind, policy()["may_compare"].toBool());
    showKind();
}

bool NewTaskDialog::isComparison() const
{
    return policy()["may_compare"].toBool() && m_kind->currentIndex() == 0;
}

void NewTaskDialog::showKind()
{
    for (int row = kFirstInputRow - 1; row < form()->rowCount(); ++row)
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
    return [comparison = m_comparison->comparison(),
            name = m_comparison->name()](Session& session) -> Result<QJsonObject> {
        if (!name.isEmpty())
            TRY(saveComparison(session, name, comparison));
        return QJsonObject{{"task", TRY(startComparison(session, comparison))}};
    };
}

Result<WorkDialog::Work> NewTaskDialog::scriptWork() const
{
    TaskRequest request{policy()["name"].toString(), policy()["tenant"].toString(), m_script->path()};
    if (request.scriptPath.isEmpty())
        return fail(ErrorCode::Usage, "Choose a script.");
    for (auto input = m_inputs.begin(); input != m_inputs.end(); ++input) {
        if (const QString path = (*input)->path(); !path.isEmpty())
            request.inputPaths[input.key()] = path;
    }
    for (const QString& line : m_parameters->toPlainText().split('\n', Qt::SkipEmptyParts)) {
        if (line.indexOf('=') < 1)
            return fail(ErrorCode::Usage, QString("Write the parameter \"%1\" as NAME=VALUE.").arg(line));
        request.parameters[line.section('=', 0, 0).trimmed()] = line.section('=', 1).trimmed();
    }
    if (!m_expires->text().trimmed().isEmpty())
        request.narrowing.expires = TRY(parseDuration(m_expires->text()));
    return [request](Session& session) {
        return startTask(session, request).map([](const QString& id) { return QJsonObject{{"task", id}}; });
    };
}

} // namespace countersign::ui
