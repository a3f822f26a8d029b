#include "policies/QuestionPage.h"

#include "theme/ButtonLook.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QPushButton>

namespace countersign::ui {

namespace {

bool liesUnder(const QString& key, const QString& start)
{
    return key == start || key.startsWith(start + '.');
}

/// Removes those that are about this key, and gives their words.
QStringList takeErrorsOf(const QString& key, std::vector<Problem>& problems)
{
    QStringList lines;
    std::erase_if(problems, [&](const Problem& problem) {
        const bool isHere = liesUnder(problem.key, key);
        if (isHere)
            lines << (problem.key == key ? Tr::tr("This %1").arg(problem.message)
                                         : problem.words().mid(key.size() + 1));
        return isHere;
    });
    lines.removeDuplicates();
    return lines;
}

} // namespace

QuestionPage::QuestionPage(Question question, const QString& member, const std::vector<Field>& fields)
    : m_sectionPath(member.isEmpty() ? QStringList{nameOf(question)} : QStringList{nameOf(question), member})
    , m_otherProblems(named(new Paragraph, "sectionProblem", Tr::tr("Other errors in this section")))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(dp(14));
    column->addWidget(m_otherProblems);
    m_rows.reserve(fields.size());
    for (const Field& field : fields) {
        if (field.isRare && !m_fold)
            addFold();
        m_rows.push_back({field, pathOf(question, member, field), columnOf({}, 5)});
        column->addWidget(m_rows.back().box);
    }
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* now) {
        for (const Row& row : m_rows) {
            if (row.box->isAncestorOf(now))
                emit visited(row.path);
        }
    });
}

void QuestionPage::addFold()
{
    const auto* fold = new CommandAction(this, "showAll", Tr::tr("More settings"), Qt::CTRL | Qt::Key_M);
    m_fold = styled(fold->button(), ButtonLook::Link);
    layout()->addWidget(rowOf({m_fold, nullptr}));
    connect(fold, &QAction::triggered, this, [this] {
        m_isUnfolded = !m_isUnfolded;
        m_fold->setFocus();
        showRows();
    });
}

void QuestionPage::build(Row& row)
{
    const QString name = row.path.join('.');
    row.editor = FieldEditor::make(row.field, name);
    row.remark = named(new Paragraph, name + " problem", Tr::tr("What is wrong with it"));
    QList<QWidget*> title;
    if (row.field.kind != Field::Kind::Flag)
        title << new Label(row.field.label, TextStyle::Medium) << nullptr;
    if (row.field.key == "columns") {
        const auto* sample
            = new CommandAction(row.box, "sample", Tr::tr("Take from a sample…"), QKeySequence::Open);
        connect(sample, &QAction::triggered, this, [this, path = row.path] { emit sampleWanted(path); });
        title << styled(sample->button(), ButtonLook::Link);
    }
    if (row.field.key == "server") {
        const auto* tools
            = new CommandAction(row.box, "chooseTools", Tr::tr("Choose from its tools…"), QKeySequence::Open);
        connect(tools, &QAction::triggered, this, &QuestionPage::toolsWanted);
        title << styled(tools->button(), ButtonLook::Link);
    }
    if (!title.isEmpty())
        row.box->layout()->addWidget(rowOf(title));
    row.box->layout()->addWidget(row.editor);
    row.box->layout()->addWidget(row.remark);
    row.editor->show(); // At once, so that it can take the focus.
    connect(row.editor, &FieldEditor::edited, this,
            [this, path = row.path, editor = row.editor] { emit edited(path, editor->value()); });
}

void QuestionPage::display(const PolicyText& policy, const Remarks& remarks)
{
    m_policy = policy;
    m_remarks = remarks;
    showRows();
}

bool QuestionPage::applies(const Row& row) const
{
    return !row.field.appliesTo
           || (m_policy && row.field.appliesTo(m_policy->value(m_sectionPath).toObject()));
}

void QuestionPage::showRows()
{
    if (!m_policy)
        return;
    std::vector<Problem> others = m_remarks.problems;
    int foldedButSet = 0;
    for (Row& row : m_rows) {
        const QJsonValue value = m_policy->value(row.path);
        const bool isSet = applies(row) && !value.isUndefined() && value != false && value != QJsonArray();
        if (!showRow(row, *m_policy, takeErrorsOf(row.path.join('.'), others)) && isSet)
            ++foldedButSet;
    }
    if (m_fold)
        m_fold->setText(m_isUnfolded       ? Tr::tr("Fewer settings")
                        : foldedButSet > 0 ? Tr::tr("More settings (%L1 in use)").arg(foldedButSet)
                                           : Tr::tr("More settings"));
    QStringList lines;
    for (const Problem& problem : others) {
        if (liesUnder(problem.key, m_sectionPath.join('.')))
            lines << marked(Tone::Bad, problem.sentence());
    }
    m_otherProblems->display(lines.join('\n'), Tone::Bad);
}

bool QuestionPage::showRow(Row& row, const PolicyText& policy, QStringList errors)
{
    const Tone tone = errors.isEmpty() ? Tone::Warning : Tone::Bad;
    QStringList lines = std::move(errors);
    for (const PolicyWarning& warning : m_remarks.warnings) {
        if (tone == Tone::Warning && warning.key == row.path.join('.'))
            lines << warning.sentence;
    }
    const bool isShown = (applies(row) && (!row.field.isRare || m_isUnfolded)) || !lines.isEmpty()
                         || row.box->isAncestorOf(QApplication::focusWidget());
    row.box->setVisible(isShown);
    if (!isShown)
        return false;
    if (!row.editor)
        build(row);
    row.editor->display(policy.value(row.path));
    if (const QString complaint = row.editor->complaint(); tone == Tone::Bad && !complaint.isEmpty())
        lines = QStringList(complaint);
    for (QString& line : lines)
        line = marked(tone, line);
    row.remark->display(lines.join('\n'), tone);
    return true;
}

void QuestionPage::focusField(const QString& key)
{
    const auto row = std::ranges::find_if(
        m_rows, [&](const Row& each) { return key.isEmpty() || liesUnder(key, each.path.join('.')); });
    if (row == m_rows.end())
        return;
    if (row->box->isHidden()) {
        m_isUnfolded = true;
        showRows();
    }
    if (row->editor)
        row->editor->setFocus();
}

} // namespace countersign::ui
