#pragma once

#include "executor/CachedStore.h"

#include <QTimer>

#include <condition_variable>
#include <set>
#include <stop_token>

namespace countersign {

/// What the checks of one task's files need of its inputs, worked out once for them all.
///
/// A check asks by a recipe, which means nothing here. Each recipe gets a fresh cell that is given the inputs
/// alone, and what that writes is sealed, and lent only to checks that ask by the same recipe. So a file that
/// takes over its inspector can neither reach another file nor change what another is held to.
/// Safe on any thread.
class PreparedInputs {
public:
    PreparedInputs(std::vector<InputRecord> inputs, Blobs blobs);

    /// Nothing is prepared for a task's only check.
    void countCheck() { ++m_checks; }
    /// Null if the check had better read the inputs itself. It then meets any fault in them too. Slow.
    std::shared_ptr<const File> fileFor(const QJsonObject& recipe, const std::stop_token& stop);
    qint64 bytes() const { return m_bytes; }

private:
    Result<File> make(const QJsonObject& recipe, const std::stop_token& stop);

    std::vector<InputRecord> m_inputs;
    Blobs m_blobs;
    std::atomic<qint64> m_checks = 0;
    std::atomic<qint64> m_bytes = 0;
    std::mutex m_mutex;
    std::condition_variable_any m_made;
    std::set<QByteArray> m_making; ///< By the digests of their recipes, as are the files.
    std::map<QByteArray, std::shared_ptr<const File>> m_files;
};

/// Keeps those for a little while, since a session hands its files in one by one, and never past the erasure
/// of the inputs. They are only ever in memory.
class PreparedTasks {
public:
    explicit PreparedTasks(CachedStore& store);

    std::shared_ptr<PreparedInputs> forCheckOf(const TaskRecord& task);

private:
    struct Kept {
        std::shared_ptr<PreparedInputs> inputs;
        QDeadlineTimer wantedUntil;
    };

    void dropUnwanted();

    const CachedStore& m_store;
    std::map<TaskId, Kept> m_kept;
    QTimer m_timer;
};

} // namespace countersign
