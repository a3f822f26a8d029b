#include "executor/Runner.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "executor/Versions.h"
#include "sandbox/CodeCell.h"

namespace countersign {
namespace {

constexpr int kMaxRunningTasks = 32;

Result<TaskRecord> storeScriptAndInputs(TaskRecord task, const QByteArray& script, const InputOrder& inputs,
                                        const Blobs& blobs, const std::stop_token& stop)
{
    task.inputs = TRY(prepareInputs(inputs, blobs, stop));
    task.script = TRY(blobs.put(script));
    return task;
}

bool isWorthRetrying(const Attempt& attempt)
{
    return !attempt.succeeded()
           && (!attempt.error
               || (attempt.error->code != ErrorCode::Cancelled
                   && attempt.error->code != ErrorCode::TaskExpired));
}

/// With no step to mark a new attempt, its report could cite the last one's pages.
Result<> markRetry(LiveTask& live)
{
    live.endStep(TRY(live.beginStep(StepKind::Retry, "retry", {})), {});
    return {};
}

} // namespace

Runner::Runner(Ledger& ledger, Checker& checker, Dispatcher& dispatcher)
    : m_ledger(ledger)
    , m_checker(checker)
    , m_dispatcher(dispatcher)
    , m_workers(kMaxRunningTasks, Workers::Manner::Yielding)
{
}

Result<> Runner::start(const TaskOrder& order, const Started& started)
{
    const Policy policy = m_ledger.parsed(order.policy);
    TRY(checkPermitted(policy, order.requester));
    TRY(m_ledger.checkNotPaused(policy.tenant, policy.name));
    const Contract contract = TRY(Contract::narrow(policy, order.narrowing));
    TRY(checkSupersedable(m_ledger, order.requester, order.policy, order.supersedes));
    TRY(checkScriptName(order.scriptName));
    for (auto upload = order.uploads.begin(); upload != order.uploads.end(); ++upload)
        TRY(checkUpload(policy, upload.key(), upload->content->file().size()));
    TRY(checkInputsComplete(policy, order.uploads));
    TRY(checkRoom());

    const TaskRecord task{.id = newId("task"),
                          .tenant = policy.tenant,
                          .policy = policy.name,
                          .policyVersion = order.policy.version,
                          .narrowing = order.narrowing.toJson(),
                          .requesterId = order.requester.id,
                          .requester = order.requester.name,
                          .scriptName = order.scriptName,
                          .supersedes = order.supersedes};
    const InputOrder inputs{contract.terms(), order.uploads, order.parameters, m_ledger.home(),
                            referenced(m_ledger.store().tenant(policy.tenant))};
    ++m_preparing;
    m_workers.run(
        [=, script = order.script, blobs = m_ledger.store().blobs().leased()](const std::stop_token& stop) {
            return storeScriptAndInputs(task, script, inputs, blobs, stop);
        },
        [=, this](const Result<TaskRecord>& prepared) {
            --m_preparing;
            started(guardStore(
                [&] { return prepared.and_then([&](const TaskRecord& t) { return begin(t, contract); }); }));
        });
    return {};
}

Result<> Runner::submit(const Principal& requester, const PolicyRecord& policy, const Upload& file,
                        const QString& supersedes, const Started& started)
{
    TRY(checkRequester(m_ledger.parsed(policy), requester));
    TRY(m_ledger.checkNotPaused(policy.tenant, policy.name));
    TRY(checkSupersedable(m_ledger, requester, policy, supersedes, file.fileName));
    const auto record = [=, this](const StoredOutput& output) -> Result<QString> {
        TaskRecord task = TaskRecord::runningNothing(policy, requester, m_ledger.now());
        task.supersedes = supersedes;
        finish(task, m_ledger.parsed(policy), {.exitCode = 0, .outputs = {output}});
        return task.id;
    };
    return storeFile(
        [file](const Blobs&, const std::stop_token&) {
            return file.content->finish().map([&](const Digest& digest) {
                return StoredOutput{file.fileName, digest, file.content->file().size()};
            });
        },
        [=](const Result<StoredOutput>& stored) {
            started(guardStore([&] { return stored.and_then(record); }));
        });
}

Result<>
Runner::storeFile(const std::function<Result<StoredOutput>(const Blobs&, const std::stop_token&)>& work,
                  const std::function<void(const Result<StoredOutput>&)>& done)
{
    TRY(checkRoom());
    ++m_preparing;
    m_workers.run([work, blobs = m_ledger.store().blobs().leased()](
                      const std::stop_token& stop) { return work(blobs, stop); },
                  [=, this](const Result<StoredOutput>& stored) {
                      done(stored);
                      --m_preparing;
                  });
    return {};
}

Result<> Runner::checkRoom() const
{
    if (m_preparing + std::ssize(m_running) >= kMaxRunningTasks)
        return fail(ErrorCode::LimitBusy,
                    QString("%1 tasks are running already. Try again soon.").arg(kMaxRunningTasks));
    return {};
}

Result<QString> Runner::begin(TaskRecord task, const Contract& contract)
{
    // Preparing large inputs takes a while, in which the requester may have lost the right to ask.
    TRY(checkPermitted(m_ledger.parsed(referenced(m_ledger.store().currentPolicy(task.tenant, task.policy))),
                       referenced(m_ledger.store().principal(task.requesterId))));
    TRY(m_ledger.checkNotPaused(task.tenant, task.policy));
    task.created = m_ledger.now();
    task.expires = task.created + contract.terms().expires;
    QJsonObject inputs;
    for (const InputRecord& input : task.inputs)
        inputs[input.name] = input.digest.hex();
    m_ledger.commit({"task.started",
                     task.tenant,
                     task.requester,
                     {{"task", task.id},
                      {"policy", task.policy},
                      {"version", task.policyVersion},
                      {"script_sha256", task.script.hex()},
                      {"inputs", inputs}}},
                    [&](Store::Writer& writer) { writer.put(task); });
    attempt(m_running[task.id] = std::make_shared<LiveTask>(task, contract.terms(), m_ledger, m_recorder),
            contract.terms().retries);
    return task.id;
}

void Runner::attempt(const std::shared_ptr<LiveTask>& live, qint64 retriesLeft)
{
    m_workers.run(
        [live](const std::stop_token& shutdown) {
            const std::stop_callback forward(shutdown, [&] { live->cancellation.request_stop(); });
            return attemptTask(*live);
        },
        [=, this](Attempt last) {
            if (live->wasPaused)
                last.error = Error{ErrorCode::TaskPaused, "The task was ended by a pause."};
            const TaskRecord& task = live->task;
            m_recorder.flush(task.id);
            if (retriesLeft > 0 && !live->cancellation.stop_requested() && isWorthRetrying(last)
                && markRetry(*live)) {
                attempt(live, retriesLeft - 1);
                m_ledger.commit({"task.retried", task.tenant, {}, {{"task", task.id}}});
                return;
            }
            m_running.erase(task.id);
            finish(task, live->terms, last);
        });
}

void Runner::finish(TaskRecord task, const Policy& terms, const Attempt& last)
{
    task.state = last.succeeded() ? TaskState::Succeeded : TaskState::Failed;
    task.exitCode = last.exitCode;
    task.error = last.error;
    task.standardOutput = last.standardOutput;
    task.standardError = last.standardError;
    task.ended = m_ledger.now();

    std::vector<ArtifactRecord> artifacts;
    QJsonObject digests;
    for (const StoredOutput& output : last.outputs) {
        const ArtifactRule* rule = terms.ruleForFile(output.name);
        artifacts.push_back(
            ArtifactRecord::madeBy(task, output.name, output.digest, output.size, task.ended));
        artifacts.back().expires = task.ended + (rule ? rule->keep : ArtifactRule().keep);
        digests[artifacts.back().id] = output.digest.hex();
    }
    QJsonObject details{{"task", task.id}, {"artifacts", digests}};
    if (task.error)
        details["code"] = nameOf(task.error->code);
    const std::optional<ArtifactRecord> superseded = supersede(m_ledger.store(), task, terms, artifacts);
    if (superseded)
        details["superseded"] = superseded->id;
    const bool isSubmission = task.scriptName.isEmpty();
    m_ledger.commit({isSubmission ? "task.submitted" : "task." + nameOf(task.state), task.tenant,
                     isSubmission ? task.requester : QString(), details},
                    [&](Store::Writer& writer) {
                        writer.put(task);
                        for (const ArtifactRecord& artifact : artifacts)
                            writer.put(artifact);
                        if (superseded)
                            writer.put(*superseded);
                    });
    if (superseded) {
        m_dispatcher.reviewUnsent();
        m_ledger.commit({"artifact.superseded",
                         task.tenant,
                         task.requester,
                         {{"artifact", superseded->id}, {"by", task.id}}});
    }
    m_checker.checkPending();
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
        live->refreshPermit(m_ledger);
        if (!referenced(m_ledger.store().principal(live->task.requesterId))
                 .tenants()
                 .contains(live->task.tenant))
            cancel(id);
    }
}

std::shared_ptr<BrowserCell> Runner::browserOf(const QString& taskId) const
{
    const auto running = m_running.find(taskId);
    return running == m_running.end() ? nullptr : running->second->runningBrowser();
}

void Runner::recover()
{
    for (const TaskRecord& task : m_ledger.store().runningTasks())
        finish(task, {},
               {.error = Error{ErrorCode::Cancelled, "The executor stopped while this task was running."}});
}

} // namespace countersign
