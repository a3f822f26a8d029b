#include "executor/calls/LiveTask.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "executor/access/Access.h"
#include "executor/calls/PortalForms.h"

namespace countersign {

namespace {

constexpr qint64 kMaxSentChars = 64 * kMiB;
constexpr qint64 kLeastKeptBytes = 2 * kGiB;
constexpr qsizetype kMaxActionChars = 32;
constexpr qsizetype kMaxDetailChars = 2000;

/// A new version of the policy can take away from a running task, and never adds to it.
Result<Permit> permitFor(const CachedStore& store, const TaskRecord& task, const Policy& terms)
{
    const NetworkRule& contract = terms.network;
    const Policy current = store.parsed(referenced(store.currentPolicy(task.tenant, task.policy)));
    TRY(checkRequester(current, referenced(store.principal(task.requesterId))));
    Permit permit{{contract, current.network}, {}, portalsOf(terms)};
    for (const CredentialRule& use : contract.credentials) {
        if (std::ranges::count(current.network.credentials, use) > 0)
            permit.credentials.push_back({use, store.openSecret(task.tenant, use.secret)});
    }
    return permit;
}

StepState stateAfter(const Error& error)
{
    if (error.code == ErrorCode::DownloadWithheld)
        return StepState::Withheld;
    return exitStatusOf(error.code) == ExitStatus::Refused ? StepState::Refused : StepState::Failed;
}

} // namespace

LiveTask::LiveTask(TaskRecord record, Policy contractTerms, const CachedStore& store, Recorder& recorder,
                   Outbound& way, TaskDesk mainThread)
    : task(std::move(record))
    , terms(std::move(contractTerms))
    , site(store.siteOf(task, terms))
    , home(store.home())
    , blobs(store.blobs().leased())
    , outbound(way)
    , desk(std::move(mainThread))
    , m_recorder(recorder)
    , m_life(std::max(task.expires - store.now(), Duration::zero()))
    , m_permit(permitFor(store, task, terms))
{
}

CellLimits LiveTask::cellLimits() const
{
    const ExecutionRule& rule = terms.execution;
    return {task.isSession() ? lifeLeft() : std::min(rule.timeout, lifeLeft()), rule.memory, rule.disk,
            rule.processes};
}

void LiveTask::refreshPermit(const CachedStore& store)
{
    Result<Permit> latest = permitFor(store, task, terms);
    const std::scoped_lock lock(m_mutex);
    m_permit = std::move(latest);
}

Result<Permit> LiveTask::permit() const
{
    // The timer stands still while the machine sleeps, and the clock can be turned back.
    if (m_life.hasExpired() || systemTime() >= task.expires)
        return fail(ErrorCode::TaskExpired, "The task has expired.");
    if (cancellation.stop_requested())
        return fail(ErrorCode::NetworkRefused, "The task has been stopped.");
    const std::scoped_lock lock(m_mutex);
    return m_permit;
}

StepRecord LiveTask::nextStep(StepKind kind, const QString& action, const QString& target)
{
    return {.id = newId("step"),
            .tenant = task.tenant,
            .task = task.id,
            .number = ++m_steps,
            .kind = kind,
            .action = action.left(kMaxActionChars),
            .target = target.left(Url::kMaxChars),
            .created = systemTime()};
}

Result<StepRecord> LiveTask::beginStep(StepKind kind, const QString& action, const QString& target,
                                       const QString& sent)
{
    TRY(blobs.checkRoom(sent.size()));
    StepRecord step = nextStep(kind, action, target);
    m_sent += sent.size() + step.target.size();
    Result<> room;
    if (step.number > kMaxSteps)
        room = fail(ErrorCode::NetworkRefused,
                    QString("A task can make %L1 calls and requests at most.").arg(kMaxSteps));
    else if (m_sent > kMaxSentChars)
        room = fail(ErrorCode::NetworkRefused,
                    QString("A task can send %1 at most.").arg(describeSize(kMaxSentChars)));
    if (!room && step.number <= kMaxSteps + 1)
        endStep(step, room);
    TRY(room);
    step.sent = sent;
    return step;
}

bool LiveTask::isHalfFull() const
{
    return m_steps > kMaxSteps / 2 || m_sent > kMaxSentChars / 2 || m_kept > kLeastKeptBytes / 2;
}

Result<> LiveTask::keep(qint64 bytes)
{
    const qint64 allowance = std::max(kLeastKeptBytes, 2 * terms.network.maxDownload);
    m_kept += bytes;
    if (m_kept > allowance)
        return fail(
            ErrorCode::NetworkFailed,
            QString("This task can fetch and print %1 at most, in all.").arg(describeSize(allowance)));
    return {};
}

StepRecord LiveTask::endStep(StepRecord step, const Result<>& outcome,
                             const std::shared_ptr<Blobs::Draft>& content)
{
    if (!outcome) {
        step.state = stateAfter(outcome.error());
        step.detail = outcome.error().message.left(kMaxDetailChars);
    }
    if (const auto digest = content ? content->finish() : step.digest; !digest) {
        step.state = StepState::Failed;
        step.detail = digest.error().message;
    } else if (content) {
        step.digest = *digest;
        step.size = content->file().size();
    }
    m_recorder.add(step);
    return step;
}

void LiveTask::setBrowser(std::shared_ptr<BrowserCell> browser)
{
    const std::scoped_lock lock(m_mutex);
    m_browser = std::move(browser);
}

std::shared_ptr<BrowserCell> LiveTask::runningBrowser() const
{
    const std::scoped_lock lock(m_mutex);
    return m_browser && m_browser->isRunning() ? m_browser : nullptr;
}

} // namespace countersign
