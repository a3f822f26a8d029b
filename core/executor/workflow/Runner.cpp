#include "executor/workflow/Runner.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "executor/rehearsal/Rehearsal.h"
#include "executor/rehearsal/StandIns.h"
#include "executor/workflow/CarriedInputs.h"
#include "executor/workflow/ComparisonTask.h"
#include "executor/workflow/Mails.h"
#include "executor/workflow/Versions.h"
#include "policy/Title.h"
#include "sandbox/CodeCell.h"

#include <ranges>

namespace countersign {
namespace {

constexpr int kMaxRunningTasks = 32; ///< In each tenant, beside its sessions.

bool isWorthRetrying(const Attempt& attempt)
{
    return !attempt.succeeded()
           && (!attempt.error
               || (attempt.error->code != ErrorCode::Cancelled
                   && attempt.error->code != ErrorCode::InputInvalid
                   && attempt.error->code != ErrorCode::TaskExpired));
}

Result<> checkWaiting(const TaskAsker& asker)
{
    return asker.isWaiting() ? Result<>() : fail(ErrorCode::Cancelled, "It was called off.");
}

/// With no step to mark a new attempt, its report could cite the last one's pages.
Result<> markRetry(LiveTask& live)
{
    live.endStep(TRY(live.beginStep(StepKind::Retry, "retry", {})), {});
    return {};
}

} // namespace

Runner::Runner(CachedStore& store, Quotas& quotas, Checker& checker, Dispatcher& dispatcher,
               Sessions& sessions, Outbound& outbound)
    : m_store(store)
    , m_quotas(quotas)
    , m_intake(store, checker, dispatcher)
    , m_sessions(sessions)
    , m_outbound(outbound)
    , m_workers(kMaxRunningTasks, Workers::Manner::Yielding)
    , m_realWorkers(kMaxRunningTasks, Workers::Manner::Yielding)
{
}

void Runner::stop()
{
    m_workers.stop();
    m_realWorkers.stop();
}

Result<> Runner::start(const TaskOrder& order, const TaskAsker& asker)
{
    TaskPlan plan = TRY(TaskPlan::of(m_store, m_outbound, order));
    const TaskRecord& task = plan.task;
    if (m_isDraining)
        return fail(ErrorCode::LimitBusy, "The executor is stopping. Try again when it is back.");
    TRY(checkRoom(task.tenant));
    TRY(m_quotas.checkCells(task.tenant, cellsOf(task.tenant)));
    if (task.isSession()) {
        TRY(m_sessions.checkRoom(task));
        plan.inputs.spares = &m_sessions.inspectors();
    }
    prepare(
        task.tenant,
        [plan](const Blobs& blobs, const std::stop_token& stop) { return plan.prepare(blobs, stop); },
        [=, this, contract = plan.contract, tool = order.tool](const Runs& runs) {
            return checkWaiting(asker).and_then([&] { return begin(runs, contract, tool); });
        },
        asker.started);
    return {};
}

Result<> Runner::submit(const Principal& requester, const PolicyRecord& policy, const Upload& file,
                        const QString& supersedes, const QString& title, const TaskAsker& asker)
{
    const auto check = [=, this]() -> Result<> {
        const Principal caller = referenced(m_store.principal(requester.id));
        TRY(checkRequester(m_store.parsed(referenced(m_store.currentPolicy(policy.tenant, policy.name))),
                           caller));
        TRY(m_store.checkNotPaused(policy.tenant, policy.name));
        return checkSupersedable(m_store, caller, policy, supersedes, file.fileName);
    };
    TRY(check());
    TRY(checkRoom(policy.tenant));
    const auto record = [=, this](const StoredOutput& output) -> Result<QString> {
        TRY(checkWaiting(asker));
        TRY(check()); // Storing a large file takes a while.
        TaskRecord task = TaskRecord::runningNothing(policy, requester, m_store.now());
        task.supersedes = supersedes;
        task.title = titleFrom({title, file.fileName}, m_store.parsed(policy));
        m_intake.finish(task, m_store.parsed(policy), {.exitCode = 0, .outputs = {output}});
        return task.id;
    };
    return storeFile(
        policy.tenant,
        [file, terms = m_store.parsed(policy)](const Blobs& blobs, const std::stop_token&) {
            return file.content->finish().map([&](const Digest& digest) {
                return readiedToMail({file.fileName, digest, file.content->file().size()}, terms, blobs);
            });
        },
        record, asker.started);
}

Result<> Runner::checkRoomToStore(const QString& tenant) const
{
    if (std::ranges::count(m_preparing, tenant) >= qint64{2} * kMaxRunningTasks)
        return fail(ErrorCode::LimitBusy, "Too many files are being made. Try again soon.");
    return {};
}

qint64 Runner::cellsOf(const QString& tenant) const
{
    return std::ranges::count(m_preparing, tenant) + std::ranges::count_if(m_running, [&](const auto& each) {
               return each.second->task.tenant == tenant && !each.second->task.isRealRun();
           });
}

qint64 Runner::scriptsOf(const QString& tenant) const
{
    return cellsOf(tenant) - m_sessions.countIn(tenant);
}

bool Runner::hasScriptsRunning() const
{
    return !m_preparing.empty() || std::ssize(m_running) > m_sessions.count();
}

Result<> Runner::checkRoom(const QString& tenant)
{
    if (scriptsOf(tenant) >= kMaxRunningTasks)
        return fail(ErrorCode::LimitBusy,
                    QString("%1 tasks are running already. Try again soon.").arg(kMaxRunningTasks));
    return m_quotas.checkStorage(tenant);
}

Result<QString> Runner::begin(Runs runs, const Contract& contract, const QString& tool)
{
    // Preparing large inputs takes a while, in which the requester may have lost the right to ask.
    const TaskRecord& seen = runs.front();
    const Policy current = m_store.parsed(referenced(m_store.currentPolicy(seen.tenant, seen.policy)));
    const Principal requester = referenced(m_store.principal(seen.requesterId));
    TRY(checkPermitted(current, requester, tool));
    TRY(m_store.checkNotPaused(seen.tenant, seen.policy));
    TRY(checkMayGoUnrehearsed(seen, contract.terms(), current, requester));
    if (seen.isSession())
        TRY(m_sessions.checkRoom(seen));
    TRY(traceDeliveredInputs(m_store, runs.back()));
    const Time now = m_store.now();
    for (TaskRecord& task : runs) {
        task.created = now;
        task.expires = now + contract.terms().expires;
    }
    const TaskRecord& real = runs.back();
    QJsonObject inputs;
    for (const InputRecord& input : real.inputs)
        inputs[input.name] = input.digest.hex();
    QJsonObject details{{"task", real.id},
                        {"policy", real.policy},
                        {"version", real.policyVersion},
                        {"script_sha256", real.isSession() ? QJsonValue() : real.script.hex()},
                        {"inputs", inputs}};
    if (real.image != Digest())
        details["image"] = real.image.hex();
    if (real.isRealRun())
        details["rehearsal"] = real.rehearsal;
    m_store.commit({"task.started", real.tenant, real.requester, details}, [&](Store::Writer& writer) {
        for (const TaskRecord& task : runs)
            writer.put(task);
    });
    for (const TaskRecord& task : runs)
        enter(task, contract);
    return seen.id;
}

std::shared_ptr<LiveTask> Runner::liveTaskOf(const TaskRecord& task, const Policy& terms)
{
    TaskDesk desk;
    desk.callTool = [this, task](const Frame& call, const Answer& answer) {
        m_sessions.onMainThread([=, this] { m_takeToolCall(task, call, answer); });
    };
    desk.holdForm = [this, task](const StoredOutput& form, const Headers& login, const TaskDesk::Held& done) {
        m_sessions.onMainThread([=, this, sealed = form]() mutable {
            done(guardStore([&] {
                sealed.action->login = m_store
                                           .sealSecret(task.tenant, ActionTerms::nameOfLogin(task.id),
                                                       compactJson(encodeObject(login)), {})
                                           .sealed;
                return outcomeOf(holdAction(task.id, sealed));
            }));
        });
    };
    return std::make_shared<LiveTask>(task, terms, m_store, m_recorder, m_outbound, desk);
}

std::vector<std::shared_ptr<LiveTask>> Runner::runningFor(const QString& requesterId) const
{
    std::vector<std::shared_ptr<LiveTask>> theirs;
    std::ranges::copy_if(
        m_running | std::views::values, std::back_inserter(theirs),
        [&](const std::shared_ptr<LiveTask>& live) { return live->task.requesterId == requesterId; });
    return theirs;
}

Result<std::optional<ArtifactId>> Runner::holdAction(const TaskId& taskId, const StoredOutput& action)
{
    const TaskContext context = m_store.context(taskId);
    TRY(checkRequester(context.current, referenced(m_store.principal(context.task.requesterId))));
    TRY(context.unpaused);
    if (context.task.isRehearsal())
        return std::nullopt;
    const std::vector<ArtifactRecord> made = m_store.artifactsOfTask(taskId);
    if (std::ranges::count_if(made,
                              [](const ArtifactRecord& each) {
                                  return !each.isClosed() && each.state != ArtifactState::Approved;
                              })
        >= kMaxOutputFiles)
        return fail(
            ErrorCode::LimitOutput,
            QString("%1 of this task's files and actions already wait for a decision, which is the limit.")
                .arg(kMaxOutputFiles));
    return handIn(context.task, action, {}).id;
}

void Runner::enter(const TaskRecord& task, const Contract& contract)
{
    const auto live = m_running[task.id] = liveTaskOf(task, contract.terms());
    if (task.isSession()) // It is never retried: its requester knows what to run again.
        m_sessions.host(live, [=, this](const Attempt& last) { conclude(*live, last); });
    else if (!task.isRealRun())
        attempt(live, contract.terms().retries);
}

/// A script's real run begins only now, so that it cannot slow its own rehearsal.
void Runner::followRehearsal(const TaskRecord& rehearsal)
{
    const auto real = m_running.find(rehearsal.realRun);
    if (real == m_running.end())
        noteMissing(rehearsal.realRun);
    else if (LiveSession* session = m_sessions.find(rehearsal.realRun))
        session->mirror.addClosing({});
    else if (!rehearsal.isSession())
        attempt(real->second, real->second->terms.retries);
}

void Runner::attempt(const std::shared_ptr<LiveTask>& live, qint64 retriesLeft)
{
    (live->task.isRealRun() ? m_realWorkers : m_workers)
        .run(
            live->task.tenant,
            [live](const std::stop_token& shutdown) {
                const std::stop_callback forward(shutdown, [&] { live->cancellation.request_stop(); });
                return live->task.comparison ? attemptComparison(*live) : attemptTask(*live);
            },
            [=, this](const Attempt& last) {
                const TaskRecord& task = live->task;
                if (retriesLeft <= 0 || live->cancellation.stop_requested() || !isWorthRetrying(last)
                    || !markRetry(*live)) {
                    conclude(*live, last);
                    return;
                }
                m_recorder.flush(task.id);
                attempt(live, retriesLeft - 1);
                m_store.commit({"task.retried", task.tenant, {}, {{"task", task.id}}});
            });
}

void Runner::conclude(const LiveTask& live, Attempt last)
{
    if (live.wasPaused)
        last.error = LiveTask::pauseError();
    m_recorder.flush(live.task.id);
    m_running.erase(live.task.id);
    m_intake.finish(live.task, live.terms, last);
    if (live.task.isSession())
        OutputCopies::forget(live.home, live.task.id);
    if (live.task.isRehearsal())
        followRehearsal(live.task);
    if (live.task.isRealRun())
        noteMissing(live.task.id);
}

ArtifactRecord Runner::handIn(const TaskRecord& task, const StoredOutput& file, const QString& supersedes,
                              const ArtifactId& id)
{
    m_recorder.flush(task.id); // Its checks go by what has been fetched.
    return m_intake.handIn(task, file, supersedes, id);
}

void Runner::cancel(const QString& taskId)
{
    if (const auto running = m_running.find(taskId); running != m_running.end())
        running->second->cancellation.request_stop();
}

void Runner::halt(const PauseRecord& pause)
{
    for (const auto& [id, live] : m_running) {
        if (pause.covers(live->task.tenant, live->task.policy)) {
            live->wasPaused = true;
            live->cancellation.request_stop();
        }
    }
}

void Runner::reviewRunning()
{
    for (const auto& [id, live] : m_running) {
        live->refreshPermit(m_store);
        if (!referenced(m_store.principal(live->task.requesterId)).tenants().contains(live->task.tenant))
            cancel(id);
    }
}

RunningWork Runner::workUnder(const PauseRecord& scope) const
{
    RunningWork work;
    for (const auto& [id, live] : m_running) {
        if (scope.covers(live->task.tenant, live->task.policy) && !m_running.contains(live->task.realRun))
            ++(live->task.isSession() ? work.sessions : work.scripts);
    }
    return work;
}

std::shared_ptr<BrowserCell> Runner::browserOf(const QString& taskId) const
{
    const auto running = m_running.find(taskId);
    return running == m_running.end() ? nullptr : running->second->runningBrowser();
}

void Runner::recover()
{
    const std::vector<TaskRecord> cutOff = m_store.runningTasks();
    for (const TaskRecord& task : cutOff) {
        Attempt last = OutputCopies::leftBy(m_store, task.id);
        last.error = Error{ErrorCode::Cancelled, "The executor stopped while this task was running."};
        last.standardOutput = task.standardOutput;
        m_intake.finish(task, last.outputs.empty() ? Policy() : m_store.context(task.id).contract.terms(),
                        last);
    }
    for (const TaskRecord& task : cutOff) {
        if (task.isRealRun() || task.isRehearsal())
            noteMissing(task.isRealRun() ? task.id : task.realRun);
    }
    OutputCopies::forget(m_store.home());
}

} // namespace countersign
