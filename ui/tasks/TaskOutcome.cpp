#include "tasks/TaskOutcome.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "tasks/AskForAddress.h"
#include "tasks/MoreFacts.h"
#include "tasks/TaskWords.h"
#include "theme/ButtonLook.h"
#include "widgets/Card.h"
#include "widgets/CommandAction.h"
#include "widgets/Label.h"
#include "widgets/Layouts.h"
#include "widgets/TextView.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <span>

namespace countersign::ui {

namespace {

constexpr qsizetype kMaxFileRows = 30;

QString whyNoFiles(const TaskView& task)
{
    if (task.state == TaskState::Running)
        return task.session ? Tr::tr("A session's files appear here as they are handed in.")
                            : Tr::tr("Its files appear here when it ends.");
    return task.outputWithheld ? Tr::tr("There are none that you may see.") : Tr::tr("It made none.");
}

} // namespace

TaskOutcome::TaskOutcome(Link& link, CommandAction* newVersion)
    : m_link(link)
    , m_newVersion(newVersion)
    , m_failure(named(new Banner, "failure", {}))
    , m_refusal(new RefusalOffer(link))
    , m_return(named(new Facts, "returned", Tr::tr("Why it was returned")))
    , m_returnCard(new Card(Tr::tr("Returned"), styled(newVersion->button(), ButtonLook::Small)))
    , m_files(named(columnOf({}, 10), "taskFiles", Tr::tr("The task's files")))
    , m_aboutFiles(named(new Paragraph, "aboutFiles", Tr::tr("About its files")))
    , m_printedCard(new Card(Tr::tr("What it printed")))
    , m_printed(new TextView("taskPrinted", Tr::tr("What the task printed")))
    , m_details(new MoreFacts("taskDetails"))
{
    for (QWidget* quoting : QList<QWidget*>{m_failure, m_return, m_printed})
        quoting->setProperty("isVerbatim", true);
    m_returnCard->body()->addWidget(m_return);
    auto* files = new Card(Tr::tr("Files"));
    files->body()->addWidget(m_files);
    files->body()->addWidget(m_aboutFiles);
    m_printed->document()->setDocumentMargin(0);
    m_printedCard->body()->addWidget(m_printed);
    (new QVBoxLayout(this))
        ->addWidget(scrollingColumn(
            {columnOf({m_failure, m_refusal, m_returnCard, files, m_printedCard, m_details}, 12)}));
    layout()->setContentsMargins({});
}

void TaskOutcome::display(const TaskView& task)
{
    constexpr qsizetype kMostLinesOnShow = 14;
    showFailure(task);
    showReturn(task);
    showFiles(task);

    const QString printed = (task.standardOutput + task.standardError).trimmed();
    m_printed->display(printed, whyTaskIsBlank(task));
    m_printedCard->setVisible(!printed.isEmpty() || task.erased || task.outputWithheld);
    m_printed->setFixedHeight(static_cast<int>(std::min(printed.count('\n') + 2, kMostLinesOnShow))
                              * m_printed->fontMetrics().lineSpacing());
    m_details->display(
        {{Tr::tr("Ended by"), task.error ? nameOf(task.error->code) + ": " + task.error->message : QString()},
         {Tr::tr("Exit code"), task.exitCode ? QString::number(*task.exitCode) : QString()},
         {Tr::tr("Policy"), Tr::tr("%1, version %2").arg(task.policy, QString::number(task.policyVersion))},
         {Tr::tr("Requester"), task.requester},
         {Tr::tr("Started"), describeTime(task.created)},
         {task.ended ? Tr::tr("Ended") : Tr::tr("Expires"), describeTime(task.ended.value_or(task.expires))},
         {Tr::tr("Id"), task.task}});
}

void TaskOutcome::showFailure(const TaskView& task)
{
    const QString why = whyTaskFailed(task);
    const QString rehearsed
        = task.rehearsal ? Tr::tr("This was a rehearsal, on made-up data. Only reviewers see the real run.")
                         : QString();
    const QString words
        = (QStringList{why.isEmpty() ? orEmpty(task.warning) : why, rehearsed} + orEmpty(task.differences))
              .join(' ')
              .simplified();
    if (words != m_failure->accessibleName())
        m_failure->display(words, why.isEmpty() ? Tone::Warning : standingOfTask(task).tone);

    const TaskId failed = why.isEmpty() ? TaskId() : task.task;
    if (std::exchange(m_failedTask, failed) == failed)
        return;
    m_job.request_stop();
    m_refusal->clear();
    using Refusal = std::optional<RefusedAddress>;
    if (!failed.isEmpty())
        m_job = m_link.run(
            this,
            [failed](Client& client) { return Result<Refusal>(RefusedAddress::firstIn(client, failed)); },
            [this](const Result<Refusal>& refused) { m_refusal->offer(refused.value_or(Refusal())); });
}

void TaskOutcome::showReturn(const TaskView& task)
{
    Facts::List facts;
    bool isMine = false;
    for (const ArtifactView& file : task.artifacts) {
        if (file.state != ArtifactState::Returned)
            continue;
        for (const DecisionView& decision : orEmpty(file.decisions)) {
            if (decision.action == Action::Return)
                facts.emplace_back(visible(m_link.displayName(decision.signer)), decision.reason);
            for (const RowComment& comment : decision.comments)
                facts.emplace_back(Tr::tr("Comment"), Tr::tr("%1: %2").arg(comment.where, comment.text));
        }
        m_newVersion->setData(QVariant::fromValue(file));
        isMine = file.requester == m_link.person();
    }
    m_newVersion->hideBecause(isMine ? QString() : Tr::tr("This is for a file that was returned to you."));
    m_return->display(facts);
    m_returnCard->setVisible(!facts.empty());
}

void TaskOutcome::showFiles(const TaskView& task)
{
    const qsizetype count = std::ssize(task.artifacts);
    m_aboutFiles->display(count == 0             ? whyNoFiles(task)
                          : count > kMaxFileRows ? Tr::tr("And %L1 more.").arg(count - kMaxFileRows)
                                                 : QString(),
                          Tone::Muted);
    const std::span files(task.artifacts.data(), static_cast<size_t>(std::min(count, kMaxFileRows)));
    QStringList said;
    for (const ArtifactView& file : files)
        said << wayTo(file).second.id << file.name << detailOfFile(file) << standingOfFile(file).words;
    m_files->setVisible(count > 0);
    if (std::exchange(m_shownFiles, said) == said)
        return; // The focus stays where it is.
    qDeleteAll(m_files->findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
    for (const ArtifactView& file : files)
        m_files->layout()->addWidget(makeFileRow(file));
}

QWidget* TaskOutcome::makeFileRow(const ArtifactView& file)
{
    const auto [verb, target] = wayTo(file);
    auto* open = named(new QPushButton(verb), "openFile", Tr::tr("%1: %2").arg(verb, visible(file.name)));
    // Queued, since what it opens may make these rows again.
    connect(
        open, &QPushButton::clicked, this, [this, to = target] { emit wanted(to); }, Qt::QueuedConnection);
    const StateWords standing = standingOfFile(file);
    QWidget* row
        = cardRow(file.name, detailOfFile(file),
                  rowOf({new Chip(standing.words, standing.tone), styled(open, ButtonLook::Small)}, 12));
    row->setProperty("isVerbatim", true);
    return row;
}

/// The screen that has the file now, as far as this person's roles go. Its story is there for everyone.
std::pair<QString, Target> TaskOutcome::wayTo(const ArtifactView& file) const
{
    using enum ArtifactState;
    const bool reviews = m_link.holds(Role::Analyst);
    if (file.state == Quarantined && (reviews || m_link.holds(Role::Security)))
        return {Tr::tr("See why"), {Place::Quarantine, file.id}};
    if (file.state == Approved && !file.deliveries.empty())
        return {Tr::tr("Open"), {Place::Sent, file.deliveries.back().id}};
    if ((file.state == Candidate || file.state == Checking) && reviews)
        return {Tr::tr("Review"), {Place::Review, file.id}};
    return {Tr::tr("History"), {Place::Audit, file.id}};
}

} // namespace countersign::ui
