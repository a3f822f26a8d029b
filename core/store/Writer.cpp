#include "store/Writer.h"

#include "store/Columns.h"

namespace countersign {

namespace {

constexpr const char* kUnderPolicy = " AND tenant = ? AND policy = ?";

} // namespace

StoreWriter::StoreWriter(Database& database, const Blobs& blobs)
    : m_database(database)
    , m_blobs(blobs)
{
}

void StoreWriter::put(const TaskRecord& record)
{
    m_database.put("tasks", record.toRow());
    const QString inputs = record.id + "/inputs";
    if (record.erased == Erased::Nothing) {
        for (const InputRecord& input : record.inputs) {
            use(inputs, input.digest);
            use(inputs, input.original);
        }
    } else {
        letGo(inputs);
    }
    if (record.erased != Erased::Everything) {
        for (const Digest& blob : {record.script, record.standardOutput, record.standardError})
            use(record.id, blob);
    } else {
        letGo(record.id);
        m_database.execute("UPDATE steps SET size = 0, sent = '', inspection = '{}' WHERE task = ?",
                           {record.id});
        m_database.execute("UPDATE steps SET target = '', detail = '' WHERE task = ? AND kind = 'job'",
                           {record.id});
    }
}

void StoreWriter::put(const ArtifactRecord& record)
{
    m_database.put("artifacts", record.toRow());
    if (record.state == ArtifactState::Deleted)
        letGo(record.id);
    else
        use(record.id, record.digest);
}

void StoreWriter::add(const StepRecord& record)
{
    m_database.insert("steps", record.toRow());
    use(record.task, record.digest);
}

void StoreWriter::renewEpoch(const PolicyRecord& policy)
{
    m_database.execute("UPDATE policies SET epoch = ? WHERE tenant = ? AND name = ? AND version = ?",
                       {PolicyRecord::newEpoch(), policy.tenant, policy.name, policy.version});
}

void StoreWriter::quarantineForPause(const PolicyRecord& policy)
{
    m_database.execute(
        QString("UPDATE artifacts SET state = 'quarantined', paused = 1 WHERE state = 'candidate'")
            + kUnderPolicy,
        {policy.tenant, policy.name});
}

void StoreWriter::liftPause(const PolicyRecord& policy)
{
    m_database.execute(QString("UPDATE artifacts SET paused = 0, state = CASE checked_version WHEN ? THEN "
                               "'candidate' ELSE 'checking' END "
                               "WHERE state = 'quarantined' AND paused = 1")
                           + kUnderPolicy,
                       {policy.version, policy.tenant, policy.name});
}

void StoreWriter::removeFrom(const QString& table, const QString& id)
{
    m_database.execute("DELETE FROM " + table + " WHERE id = ?", {id});
}

void StoreWriter::use(const QString& owner, const Digest& blob)
{
    if (blob != Digest())
        m_database.execute("INSERT INTO uses (owner, sha256) VALUES (?, ?) ON CONFLICT DO NOTHING",
                           {owner, blob.hex()});
}

void StoreWriter::letGo(const QString& owner)
{
    for (const Row& row : m_database.select("SELECT sha256 FROM uses WHERE owner = ?", {owner}))
        m_blobs.doubt(Columns(row).digest("sha256"));
    m_database.execute("DELETE FROM uses WHERE owner = ?", {owner});
}

} // namespace countersign
