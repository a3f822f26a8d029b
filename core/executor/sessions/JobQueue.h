#pragma once

#include "executor/sessions/Job.h"
#include "executor/sessions/Transcript.h"

#include <QTimer>

#include <list>
#include <set>

namespace countersign {

/// A session's jobs. Those in the foreground run one at a time, in order, each within the contract's timeout.
/// Main thread only.
class JobQueue : public QObject {
public:
    /// Who wants to hear of a job, and when.
    struct Wait {
        qint64 job = 0;
        Duration patience{};
        std::optional<qint64>
            printedBytes; ///< If set, it is also enough that more than this has been printed.
        std::function<void(const JobNews&)> tell;
    };

    JobQueue(CellRpc& cell, Transcript& transcript, Duration timeout);

    Result<qint64> add(const JobOrder& order);
    /// `tell` is called once: when the job has ended, or patience has run out.
    Result<> await(Wait wait);
    Result<> interrupt(qint64 id);
    /// In the foreground or the background.
    std::set<qint64> unfinished() const;
    bool isBusy() const { return !unfinished().empty(); }
    /// From any thread. The wait for a cell is not counted against the first call.
    void noteCellReady();
    /// The cell has gone. Whoever still waits is told this.
    void abandon(const Error& cause);

private:
    struct Waiter : Wait {
        std::shared_ptr<Job> subject;
        std::unique_ptr<QObject> timing;
    };

    Result<std::shared_ptr<Job>> find(qint64 id) const;
    void send(const std::shared_ptr<Job>& job);
    void cutShort(const std::shared_ptr<Job>& job, const Error& reason);
    void startClock();
    void reviewSoon();
    void review();
    void forgetOldJobs();

    CellRpc& m_cell;
    Transcript& m_transcript;
    Duration m_timeout;
    qint64 m_lastId = 0;
    std::map<qint64, std::shared_ptr<Job>> m_jobs;
    std::list<std::shared_ptr<Job>> m_foreground; ///< The first is running.
    std::list<Waiter> m_waiters;
    QTimer m_clock;
    bool m_isCellReady = false;
    std::atomic<bool> m_isReviewDue = false;
};

} // namespace countersign
