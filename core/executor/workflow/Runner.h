#pragma once

#include "executor/access/Access.h"
#include "executor/access/Quotas.h"
#include "executor/approval/Dispatcher.h"
#include "executor/sessions/Sessions.h"
#include "executor/workflow/Attempt.h"
#include "executor/workflow/Checker.h"
#include "executor/workflow/Inputs.h"
#include "executor/workflow/Intake.h"
#include "executor/workflow/TaskOrder.h"

#include <set>

namespace countersign {

/// Whoever has asked for a task.
struct TaskAsker {
    /// Is called once the task exists, or with the reason why none will.
    std::function<void(const Result<QString>& taskId)> started;
    /// Nothing is started for one who has given up meanwhile, since they would never learn of it.
    std::function<bool()> isWaiting = [] { return true; };
};

/// What a pause or a stop would end.
struct RunningWork {
    qint64 scripts = 0;
    qint64 sessions = 0;
};

/// Takes tasks from their request to their artifacts.
class Runner {
public:
    using StoreWork = std::function<Result<StoredOutput>(const Blobs&, const std::stop_token&)>;

    Runner(CachedStore& store, Quotas& quotas, Checker& checker, Dispatcher& dispatcher, Sessions& sessions,
           Outbound& outbound);

    Result<> start(const TaskOrder& order, const TaskAsker& asker);
    /// A task that runs nothing, and whose one output is a file made elsewhere.
    Result<> submit(const Principal& requester, const PolicyRecord& policy, const Upload& file,
                    const QString& supersedes, const QString& title, const TaskAsker& asker);
    /// For what requesters bring or start. A reviewer's clean copy or change set is made even at a quota.
    Result<> checkRoom(const QString& tenant);
    /// Stores a file on a worker. It is not erased until `record` has had its turn. `done` gets what that
    /// returned, or why either failed.
    template <typename Record, typename Done>
    Result<> storeFile(const QString& tenant, const StoreWork& work, const Record& record, const Done& done)
    {
        TRY(checkRoomToStore(tenant));
        prepare(tenant, work, record, done);
        return {};
    }
    /// The same for a real run, which takes up nothing that its requester could find to be short.
    template <typename Record, typename Done>
    void storeRealFile(const QString& tenant, const StoreWork& work, const Record& record, const Done& done)
    {
        storeOn(m_realWorkers, tenant, work, record, done);
    }

    // These two are Intake's.
    ArtifactRecord handIn(const TaskRecord& task, const StoredOutput& file, const QString& supersedes,
                          const ArtifactId& id = {});
    void noteMissing(const TaskId& realRun, const ArtifactId& only = {})
    {
        m_intake.noteMissing(realRun, only);
    }

    /// Makes an artifact of a form or a call, at once. A rehearsal's is dropped: its real run makes the one
    /// that counts.
    Result<std::optional<ArtifactId>> holdAction(const TaskId& taskId, const StoredOutput& action);

    /// Says who takes the calls that tasks' code makes to other servers' tools. It is called on the main
    /// thread.
    void onToolCall(std::function<void(const TaskRecord&, const Frame&, const Answer&)> take)
    {
        m_takeToolCall = std::move(take);
    }
    /// What a task records its steps with.
    std::shared_ptr<LiveTask> liveTaskOf(const TaskRecord& task, const Policy& terms);
    void flushSteps(const TaskId& task) { m_recorder.flush(task); }
    std::vector<std::shared_ptr<LiveTask>> runningFor(const QString& requesterId) const;

    void cancel(const QString& taskId);
    /// Ends the cells, and so the requests, of every task that a pause covers.
    void halt(const PauseRecord& pause);
    /// Call after a change to policies, secrets or people. It holds from each task's next request, and ends
    /// the tasks of those who were removed.
    void reviewRunning();
    RunningWork workUnder(const PauseRecord& scope) const;
    /// Null unless that task's browser is running.
    std::shared_ptr<BrowserCell> browserOf(const QString& taskId) const;
    /// What was running when the last executor died has failed. A session's closed outputs go to review.
    void recover();
    /// Tasks and sessions, with those whose inputs are being prepared.
    qint64 cellsOf(const QString& tenant) const;
    /// Refuses new tasks from now on.
    void drain() { m_isDraining = true; }
    bool isDraining() const { return m_isDraining; }
    /// Whether anything runs that will end by itself. A session would not.
    bool hasScriptsRunning() const;
    void stop();

private:
    template <typename Work, typename Record, typename Done>
    void prepare(const QString& tenant, const Work& work, const Record& record, const Done& done)
    {
        storeOn(m_workers, tenant, work, record,
                [done, this, preparing = m_preparing.insert(tenant)](const auto& recorded) {
                    m_preparing.erase(preparing);
                    done(recorded);
                });
    }

    template <typename Work, typename Record, typename Done>
    void storeOn(Workers& workers, const QString& tenant, const Work& work, const Record& record,
                 const Done& done)
    {
        workers.run(
            tenant,
            [work, blobs = m_store.blobs().leased()](const std::stop_token& stop) {
                return work(blobs, stop);
            },
            [=](const auto& stored) { done(guardStore([&] { return stored.and_then(record); })); });
    }

    qint64 scriptsOf(const QString& tenant) const;
    Result<> checkRoomToStore(const QString& tenant) const;
    Result<QString> begin(Runs runs, const Contract& contract, const QString& tool);
    void enter(const TaskRecord& task, const Contract& contract);
    void followRehearsal(const TaskRecord& rehearsal);
    void attempt(const std::shared_ptr<LiveTask>& live, qint64 retriesLeft);
    void conclude(const LiveTask& live, Attempt last);

    CachedStore& m_store;
    Quotas& m_quotas;
    Intake m_intake;
    Sessions& m_sessions;
    Outbound& m_outbound;
    std::multiset<QString> m_preparing; ///< By tenant.
    bool m_isDraining = false;
    std::function<void(const TaskRecord&, const Frame&, const Answer&)> m_takeToolCall;
    Recorder m_recorder{m_store};
    std::map<QString, std::shared_ptr<LiveTask>> m_running;
    Workers m_workers;
    Workers
        m_realWorkers; ///< Apart, so that how long a real run takes holds up nothing that a requester sees.
};

} // namespace countersign
