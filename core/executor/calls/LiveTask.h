#pragma once

#include "executor/calls/Recorder.h"
#include "gateway/Gateway.h"
#include "sandbox/BrowserCell.h"
#include "sandbox/CellRpc.h"

#include <QDeadlineTimer>

namespace countersign {

struct StoredOutput;

/// What a task's own threads can have the main thread do. Neither waits, and each answers on that thread.
struct TaskDesk {
    using Held = std::function<void(const Result<>&)>;

    std::function<void(const Frame& call, const Answer& answer)> callTool;
    std::function<void(const StoredOutput& form, const Headers& login, const Held& done)> holdForm;
};

/// What the main thread and a running task's own threads share, through all its attempts. Safe on any thread.
class LiveTask : public std::enable_shared_from_this<LiveTask> {
public:
    LiveTask(TaskRecord record, Policy contractTerms, const CachedStore& store, Recorder& recorder,
             Outbound& way, TaskDesk mainThread);

    const TaskRecord task;
    const Policy terms;
    const CellSite site;
    const Home home;
    const Blobs blobs;
    Outbound& outbound;
    const TaskDesk desk;
    std::stop_source cancellation;
    std::atomic<bool> wasPaused = false;

    static Error pauseError() { return {ErrorCode::TaskPaused, "The task was ended by a pause."}; }

    Duration lifeLeft() const { return Duration(m_life.remainingTime()); }

    /// A script has the contract's timeout, and a session the rest of its life.
    CellLimits cellLimits() const;

    /// Main thread only. Takes in any change to the task's policy, secrets or requester.
    void refreshPermit(const CachedStore& store);
    Result<Permit> permit() const;

    StepRecord nextStep(StepKind kind, const QString& action, const QString& target);
    /// The same, but it fails once the task has taken too many steps, or sent too much.
    Result<StepRecord> beginStep(StepKind kind, const QString& action, const QString& target,
                                 const QString& sent = {});
    /// Whether it has used half of any of its allowances.
    bool isHalfFull() const;
    /// Counts bytes that will be stored with the task, and fails past its allowance.
    Result<> keep(qint64 bytes);
    /// Stores what the step kept. `outcome` is how it ended.
    StepRecord endStep(StepRecord step, const Result<>& outcome,
                       const std::shared_ptr<Blobs::Draft>& content = {});

    void setBrowser(std::shared_ptr<BrowserCell> browser);
    /// Null unless it has started and not ended.
    std::shared_ptr<BrowserCell> runningBrowser() const;

private:
    Recorder& m_recorder;
    const QDeadlineTimer m_life;
    std::atomic<qint64> m_steps = 0;
    std::atomic<qint64> m_sent = 0;
    std::atomic<qint64> m_kept = 0;
    mutable std::mutex m_mutex;
    Result<Permit> m_permit;
    std::shared_ptr<BrowserCell> m_browser;
};

} // namespace countersign
