#include "policies/QuestionPage.h"

#include "widgets/CommandAction.h"

#include <QApplication>
#include <QBoxLayout>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>

namespace countersign::ui {

namespace {

bool liesUnder(const QString& key, const QString& start)
{
    return key == start || key.startsWith(start + '.');
}

} // namespace

QuestionPage::QuestionPage(Question question, const QString& member, const std::vector<Field>& fields)
    : m_section(member.isEmpty() ? nameOf(question) : nameOf(question) + '.' + member)
    , m_otherProblems(named(new Paragraph, "sectionProblem", Tr::tr("Other errors in this section")))
{
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(12);
    column->addWidget(m_otherProblems);
    for (const Field& field : fields)
        addRow(field, pathOf(question, member, field));
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* now) {
        for (const Row& row : m_rows) {
            if (row.box->isAncestorOf(now))
                emit visited(row.path);
        }
    });
}

void QuestionPage::addRow(const Field& field, const QStringList& path)
{
    const QString name = path.join('.');
    const Row row{field, path, new QWidget, FieldEditor::make(field, name),
                  named(new Paragraph, name + " problem", Tr::tr("What is wrong with it"))};
    auto* grid = new QGridLayout(row.box);
    grid->setContentsMargins({});
    grid->setVerticalSpacing(3);
    grid->setColumnStretch(0, 1);
    if (field.kind != Field::Kind::Flag)
        grid->addWidget(plainLabel(field.label), 0, 0, Qt::AlignBottom);
    if (field.key == "columns") {
        const auto* sample
            = new CommandAction(row.box, "sample", Tr::tr("Take from a sample…"), QKeySequence::Open);
        connect(sample, &QAction::triggered, this, [this, path] { emit sampleWanted(path); });
        grid->addWidget(sample->button(), 0, 1);
    }
    grid->addWidget(row.editor, 1, 0, 1, 2);
    grid->addWidget(row.problem, 2, 0, 1, 2);
    connect(row.editor, &FieldEditor::edited, this,
            [this, row] { emit edited(row.path, row.editor->value()); });
    layout()->addWidget(row.box);
    m_rows.push_back(row);
}

void QuestionPage::display(const PolicyText& policy, const std::vector<Problem>& problems, bool showsRare)
{
    std::vector<Problem> others = problems;
    for (const Row& row : m_rows) {
        const QString key = row.path.join('.');
        QStringList lines;
        std::erase_if(others, [&](const Problem& problem) {
            const bool isHere = liesUnder(problem.key, key);
            if (isHere)
                lines << marked(Tone::Bad, problem.key == key ? Tr::tr("This %1").arg(problem.message)
                                                              : problem.words().mid(key.size() + 1));
            return isHere;
        });
        lines.removeDuplicates();
        const QJsonValue value = policy.value(row.path);
        row.editor->display(value);
        row.problem->display(lines.join('\n'), Tone::Bad);
        const bool isSet = !value.isUndefined() && value != false;
        row.box->setVisible(!row.field.isRare || showsRare || isSet || !lines.isEmpty()
                            || row.box->isAncestorOf(QApplication::focusWidget()));
    }
    QStringList lines;
    for (const Problem& problem : others) {
        if (liesUnder(problem.key, m_section))
            lines << marked(Tone::Bad, problem.sentence());
    }
    m_otherProblems->display(lines.join('\n'), Tone::Bad);
}

void QuestionPage::focusField(const QString& key)
{
    for (const Row& row : m_rows) {
        if (key.isEmpty() || liesUnder(key, row.path.join('.'))) {
            QWidget* first = row.editor->focusProxy() ? row.editor : row.editor->findChild<QWidget*>();
            (first ? first : row.editor)->setFocus();
            return;
        }
    }
}

} // namespace countersign::ui
