#include "review/ArtifactPane.h"

#include "api/Tasks.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "preview/Preview.h"
#include "review/AboutPage.h"
#include "review/ChangesView.h"
#include "review/CommentsView.h"
#include "review/DecisionTable.h"
#include "review/EvidencePane.h"
#include "review/FindingsRail.h"
#include "review/RowMarker.h"
#include "review/StatRow.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/TextView.h"
#include "wording/PlainWords.h"

#include <QSplitter>
#include <QVBoxLayout>

namespace countersign::ui {
namespace {

QString listOfFindings(const Findings& findings)
{
    QStringList entries;
    entries.reserve(std::ssize(findings));
    for (const Finding& finding : findings)
        entries << QString("%1. %2 (%3, %4) · %5\n%6\n")
                       .arg(QString::number(entries.size() + 1), visible(plainFinding(finding.code)),
                            visible(finding.code), nameOf(finding.severity), visible(finding.where),
                            visible(finding.sentence()));
    return entries.join('\n');
}

} // namespace

ArtifactPane::ArtifactPane(Link& link)
    : m_link(link)
    , m_stats(new StatRow)
    , m_preview(new Preview(link))
    , m_marks(new RowMarks(link, this))
    , m_toDecide(new DecisionTable(link, *m_marks))
    , m_changes(new ChangesView(link))
    , m_evidence(new EvidencePane(link))
    , m_comments(new CommentsView(link))
    , m_rail(new FindingsRail(link, m_comments))
    , m_about(new AboutPage(link))
    , m_findings(new TextView("findings", Tr::tr("Every finding")))
    , m_code(new TextView("code", Tr::tr("The code that ran")))
    , m_printed(new TextView("printed", Tr::tr("What the task printed")))
{
    setFocusProxy(m_preview);
    addPages();
    addTables();
    auto* halves = new QSplitter(Qt::Vertical);
    halves->addWidget(m_preview);
    halves->addWidget(m_evidence);
    halves->setCollapsible(0, false);
    halves->setSizes({3000, 2400});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_stats);
    layout->addWidget(halves, 1);

    m_showChanges
        = addShortcut(this, Tr::tr("Show what changed"), Qt::CTRL | Qt::Key_I, [this] { turnTo(m_changes); });
    m_showChanges->setToolTip(Tr::tr("It supersedes nothing, and no file of its kind has been approved."));
    addShortcut(this, Tr::tr("Go to the next finding"), Qt::Key_F8, [this] { goToNextFinding(); });

    connect(this, &ArtifactPane::currentRowChanged, this, [this] { m_evidence->follow(currentRow()); });
    connect(m_preview->tabs(), &QTabWidget::currentChanged, this, &ArtifactPane::fillSeldomUsed);
    connect(m_preview->tabs(), &QTabWidget::currentChanged, this, &ArtifactPane::currentRowChanged);
    connect(m_comments, &CommentsView::placeChosen, m_preview, &Preview::goTo);
    connect(m_rail, &FindingsRail::findingChosen, this, &ArtifactPane::goToFinding);
    connect(m_rail, &FindingsRail::checksWanted, this, [this] { turnTo(m_about); });
    connect(m_rail, &FindingsRail::allFindingsWanted, this, [this] { turnTo(m_findings); });
    connect(m_stats, &StatRow::checksWanted, this, [this] { turnTo(m_about); });
    connect(m_stats, &StatRow::allRowsWanted, this, [this] { turnTo(m_preview->table()); });
    connect(m_stats, &StatRow::openRowsWanted, this,
            [this] { tableToDecide(m_file) ? turnTo(m_toDecide) : goToNextFinding(); });
}

void ArtifactPane::addPages()
{
    ViewTabs* tabs = m_preview->tabs();
    tabs->offer(m_changes, {}, ViewTabs::Rank::Absent);
    tabs->offer(m_about, Tr::tr("About"), ViewTabs::Rank::Tab);
    for (const auto& [page, title] : {std::pair(m_findings, Tr::tr("Findings")),
                                      {m_code, Tr::tr("Code")},
                                      {m_printed, Tr::tr("Printed")}}) {
        page->setProperty("isVerbatim", true);
        tabs->offer(page, title, ViewTabs::Rank::More);
    }
    tabs->setRail(m_rail, dp(300));
}

void ArtifactPane::addTables()
{
    ViewTabs* tabs = m_preview->tabs();
    tabs->insertTab(0, m_toDecide, {});
    tabs->offer(m_toDecide, {}, ViewTabs::Rank::Absent);
    tabs->addControls(m_toDecide, m_toDecide->controls());
    tabs->addControls(m_changes, m_changes->table()->controls());
    m_preview->countAsContent(m_toDecide, [this] { return m_toDecide->grid()->model()->rowCount() > 0; });
    for (const TablePreview* table : {m_preview->table(), m_changes->table()}) {
        new RowMarker(table->grid(), *m_marks, Qt::WidgetShortcut);
        connect(table, &TablePreview::currentRowChanged, this, &ArtifactPane::currentRowChanged);
    }
    for (const RowGrid* grid : grids())
        connect(grid, &RowGrid::activated, this, &ArtifactPane::rowActivated);
    connect(m_evidence, &EvidencePane::wholeSourceWanted, this, &ArtifactPane::rowActivated);
    connect(m_toDecide, &DecisionTable::currentRowChanged, this, &ArtifactPane::currentRowChanged);
    connect(m_toDecide, &DecisionTable::stakesChanged, this, &ArtifactPane::showStakes);
}

QList<RowGrid*> ArtifactPane::grids() const
{
    return {m_toDecide->grid(), m_preview->table()->grid(), m_changes->table()->grid()};
}

/// A report that leaves nothing to decide opens on all its rows.
void ArtifactPane::showStakes()
{
    ViewTabs* tabs = m_preview->tabs();
    const std::optional<Stakes> stakes = m_toDecide->stakes();
    const bool hasAny = tableToDecide(m_file) && !m_toDecide->isSettled();
    tabs->offer(m_toDecide,
                !stakes                 ? Tr::tr("To decide")
                : stakes->toDecide == 0 ? Tr::tr("All decided")
                                        : Tr::tr("To decide %L1").arg(stakes->toDecide),
                hasAny ? ViewTabs::Rank::Tab : ViewTabs::Rank::Absent);
    m_stats->display(m_file, m_rail->hasCards(), stakes);
    if (m_toDecide->isSettled() && tabs->currentWidget() == m_toDecide)
        m_preview->showContent();
}

std::optional<RowPlace> ArtifactPane::currentRow() const
{
    const QWidget* shown = m_preview->tabs()->currentWidget();
    return shown == m_toDecide           ? m_toDecide->currentRow()
           : shown == m_changes          ? m_changes->table()->currentRow()
           : shown == m_preview->table() ? m_preview->table()->currentRow()
                                         : std::nullopt;
}

void ArtifactPane::display(const Review& review, const std::shared_ptr<KeptAnswers>& kept)
{
    if (m_file.id != review.id() || m_file.findings != review.artifact.findings)
        m_currentFinding = 0;
    m_file = review.artifact;

    const bool hasEarlier = !review.earlierVersions.empty();
    const Time since = hasEarlier ? review.earlierVersions.front().created : Time();
    m_preview->tabs()->offer(m_changes,
                             m_file.supersedes || !hasEarlier ? Tr::tr("Since the last version")
                                                              : Tr::tr("Since %1").arg(plainTime(since)),
                             hasEarlier ? ViewTabs::Rank::Tab : ViewTabs::Rank::Absent);
    m_showChanges->setEnabled(hasEarlier);
    m_evidence->display(m_file);
    m_marks->display(review);
    const std::optional<qint64> report = tableToDecide(m_file);
    m_toDecide->display(subjectOf(m_file, kept), report);
    showStakes();
    m_preview->display(m_file, kept);
    if (report)
        m_preview->tabs()->offer(m_preview->table(),
                                 Tr::tr("All rows %L1").arg(orEmpty(m_file.tables).at(*report).rowCount),
                                 ViewTabs::Rank::Tab);
    m_changes->display(review);
    m_comments->display(review);
    m_rail->display(review);
    m_stats->display(m_file, m_rail->hasCards(), m_toDecide->stakes());
    m_about->display(review);
    fillSeldomUsed();
}

QString ArtifactPane::caveat() const
{
    QStringList caveats{m_preview->caveat()};
    const MarkSheet& marks = m_marks->sheet();
    if (!marks.rows(RowChoice::Queried).empty())
        caveats << marked(Tone::Warning, Tr::tr("The requester sees your queries only if you return it."));
    if (marks.rows().size() > marks.rows(RowChoice::Accepted).size())
        caveats << marked(Tone::Warning, Tr::tr("Querying or skipping a row does not take it out."));
    return caveats.join('\n').trimmed();
}

void ArtifactPane::focusContent()
{
    m_preview->tabs()->currentWidget()->setFocus();
}

void ArtifactPane::turnTo(QWidget* page)
{
    m_preview->tabs()->setCurrentWidget(page);
    focusContent();
}

void ArtifactPane::goToFinding(qint64 number)
{
    m_currentFinding = number;
    m_rail->pointAt(number);
    const Finding finding = m_file.findings.at(number - 1);
    finding.hasPlace() ? m_preview->goTo(finding) : m_preview->showContent();
}

/// The gravest come first. One that has no place in the file still has its card, unless it is only a note.
void ArtifactPane::goToNextFinding()
{
    const qint64 count = std::ssize(m_file.findings);
    for (qint64 step = 0; step < count; ++step) {
        const qint64 index = (m_currentFinding + step) % count;
        if (const Finding& finding = m_file.findings[index];
            finding.severity != Severity::Info || finding.hasPlace()) {
            goToFinding(index + 1);
            return;
        }
    }
}

void ArtifactPane::fillSeldomUsed()
{
    const QWidget* shown = m_preview->tabs()->currentWidget();
    if (shown == m_findings)
        m_findings->display(listOfFindings(m_file.findings), Tr::tr("The checks found nothing."));
    if (shown != m_code && shown != m_printed)
        return;
    if (std::exchange(m_fetchedTask, m_file.task) != m_file.task) {
        m_code->display({}, Tr::tr("Loading…"));
        m_printed->display({}, Tr::tr("Loading…"));
    }
    m_job.request_stop();
    m_job = m_link.run(
        this, [id = m_fetchedTask](Client& client) { return client.ask(GetTask{id}); },
        [this](const Result<TaskView>& fetched) {
            const TaskView task = fetched.value_or(TaskView());
            m_code->display(task.script, fetched ? Tr::tr("No code ran.") : fetched.error().message);
            m_printed->display(task.standardOutput + task.standardError,
                               fetched ? Tr::tr("The task printed nothing.") : fetched.error().message);
        });
}

} // namespace countersign::ui
