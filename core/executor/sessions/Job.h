#pragma once

#include "api/JobOrder.h"

#include <QElapsedTimer>

#include <mutex>

namespace countersign {

/// One piece of code in a session, and as much as is kept of what it says. Safe on any thread.
class Job {
public:
    Job(qint64 id, JobOrder given);

    const JobOrder order;
    qint64 orderId = 0; ///< Main thread only. What the cell knows it by, once it has been sent.

    void begin();
    void take(const Frame& note);
    /// It will have failed for this reason, however the cell says that it ended.
    void cutShort(const Error& reason);
    void end(const Result<Frame>& reply);
    JobNews news() const;

private:
    /// What came after a stream's beginning. It is added when the job ends, since what has been told cannot
    /// be taken back.
    struct Overflow {
        QByteArray end;
        qint64 leftOut = 0;
    };

    mutable std::mutex m_mutex;
    JobNews m_news;
    std::array<Overflow, 2> m_overflows; ///< Of standard output and standard error.
    QElapsedTimer m_clock;
};

} // namespace countersign
