// The store's answers about what may be erased.

#include "store/Rows.h"
#include "store/Store.h"

namespace countersign {

namespace {

constexpr qint64 kTasksInBatch = 500;

constexpr const char* kTaskIsNotPaused
    = "NOT EXISTS (SELECT 1 FROM pauses p WHERE p.tenant IN ('', t.tenant) AND p.policy IN ('', t.policy))";

} // namespace

std::vector<ArtifactRecord> Store::expiredArtifacts(Time now, qint64 count) const
{
    return m_database.all<ArtifactRecord>(
        QString("SELECT a.* FROM artifacts a JOIN tasks t ON t.id = a.task WHERE a.state <> 'deleted' AND "
                "a.expires <= ? AND held_by = '' AND %1 AND NOT EXISTS "
                "(SELECT 1 FROM delivery_files f JOIN deliveries d ON d.id = f.delivery WHERE f.artifact = "
                "a.id AND d.state IN ('waiting', 'sending', "
                "'uncertain')) LIMIT ?")
            .arg(kTaskIsNotPaused),
        {stored(now), count});
}

std::vector<TaskRecord> Store::endedTasks(const TaskScope& scope, const QString& condition,
                                          QVariantList values, qint64 count) const
{
    QString sql
        = QString("WHERE erased < 2 AND state <> 'running' AND %1 AND %2").arg(kTaskIsNotPaused, condition);
    if (const auto* batch = std::get_if<TaskBatch>(&scope)) {
        sql = "NOT INDEXED " + sql + " AND rowid >= ? AND rowid < ?";
        values << batch->number * kTasksInBatch << (batch->number + 1) * kTasksInBatch;
    } else if (const auto& task = std::get<QString>(scope); !task.isEmpty()) {
        sql += " AND id = ?";
        values << task;
    }
    return m_database.all<TaskRecord>("SELECT * FROM tasks t " + sql + " LIMIT ?", values << count);
}

qint64 Store::taskBatches() const
{
    return column<qint64>(m_database.select("SELECT max(rowid) AS last FROM tasks").at(0), "last")
               / kTasksInBatch
           + 1;
}

std::vector<TaskRecord> Store::tasksWithSpentInputs(const TaskScope& scope, qint64 count) const
{
    return endedTasks(scope,
                      "erased = 0 AND inputs <> '[]' AND NOT EXISTS (SELECT 1 FROM artifacts a WHERE task = "
                      "t.id AND (held_by <> '' OR state = 'checking' OR "
                      "(state NOT IN ('returned', 'rejected', 'superseded', 'deleted') AND NOT EXISTS "
                      "(SELECT 1 FROM delivery_files f JOIN deliveries d ON d.id = f.delivery WHERE "
                      "f.artifact = a.id AND d.state IN ('accepted', 'verified')))))",
                      {}, count);
}

std::vector<TaskRecord> Store::tasksPastKeep(const TaskScope& scope, Time now, Time cutOff,
                                             qint64 count) const
{
    return endedTasks(
        scope,
        "NOT EXISTS (SELECT 1 FROM artifacts WHERE task = t.id AND (state <> 'deleted' OR expires > ?)) "
        "AND (ended < ? OR EXISTS (SELECT 1 FROM artifacts WHERE task = t.id))",
        {stored(now), stored(cutOff)}, count);
}

void Store::eraseUnusedBlobs() const
{
    m_blobs.eraseDoubted([this](const Digest& blob) {
        return !m_database.select("SELECT 1 FROM uses WHERE sha256 = ? LIMIT 1", {blob.hex()}).empty();
    });
}

} // namespace countersign
