#pragma once

#include "executor/CachedStore.h"

#include <QTimer>

#include <mutex>

namespace countersign {

/// Stores tasks' steps a batch at a time, so that no request waits for the disk. Each batch has a log entry,
/// with counts and a digest but no address.
class Recorder {
public:
    explicit Recorder(CachedStore& store);

    /// From any thread.
    void add(StepRecord step);
    void flush(const QString& task);

private:
    void flushNext();

    CachedStore& m_store;
    QTimer m_timer;
    QString m_lastTask; ///< In this round.
    std::mutex m_mutex;
    std::map<QString, std::vector<StepRecord>> m_waiting; ///< By task.
};

} // namespace countersign
