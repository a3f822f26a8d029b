#include "review/ProposeDialog.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QComboBox>

namespace countersign::ui {

namespace {

QString columnsChangedBy(const ChangeSetChoice& changes)
{
    QStringList names;
    for (const QString& column : changes.columns)
        names << plainName(column).toLower();
    return visible(names.join(", "));
}

} // namespace

ProposeDialog::ProposeDialog(Link& link, QWidget* parent, Review report, MarkSheet marks)
    : WorkDialog(link, parent, Tr::tr("Propose changes"), Tr::tr("Propose"))
    , m_report(std::move(report))
    , m_marks(std::move(marks))
    , m_changeSet(named(new QComboBox(this), "changeSet", Tr::tr("What to change")))
    , m_sentence(named(new Paragraph, "sentence", Tr::tr("What is proposed")))
{
    for (const ChangeSetChoice& changes : m_report.changeSets)
        m_changeSet->addItem(
            Tr::tr("%1, in the table %2").arg(capitalised(columnsChangedBy(changes)), changes.table));
    addRow(m_sentence);
    if (m_changeSet->count() > 1)
        addRow(Tr::tr("Change"), m_changeSet);
    else
        m_changeSet->hide();
    addRow(new Paragraph(
        Tr::tr("This makes a new file with each record's old and new values, as this report has "
               "them. If the policy allows new records, a row that has none adds one. Nothing "
               "changes until that file is approved."),
        Tone::Muted));
    connect(m_changeSet, &QComboBox::currentIndexChanged, this, &ProposeDialog::describe);
    describe();
}

const ChangeSetChoice& ProposeDialog::chosen() const
{
    return m_report.changeSets.at(m_changeSet->currentIndex());
}

void ProposeDialog::describe()
{
    m_sentence->display(Tr::tr("Write “%1” to the table “%2”, for the %3 that you accepted.")
                            .arg(columnsChangedBy(chosen()), chosen().table,
                                 counted(std::ssize(acceptedRowsOf(m_marks, chosen().sheet)), "row")));
}

Result<WorkDialog::Work> ProposeDialog::work() const
{
    const Proposal proposal{chosen().name, acceptedRowsOf(m_marks, chosen().sheet)};
    if (chosen().sheet < 0)
        return fail(ErrorCode::Usage, Tr::tr("The report has no table with the columns that this needs."));
    if (proposal.rows.empty())
        return fail(ErrorCode::Usage, Tr::tr("Accept the rows to change first: select each, and press A."));
    return [this, report = m_report, proposal](Client& client) -> Result<Done> {
        const ArtifactView changes = TRY(proposeChanges(client, report, proposal));
        return Done{.then = [this, changes] { emit proposed(changes); }};
    };
}

} // namespace countersign::ui
