#include "store/Writer.h"

#include "store/Columns.h"

namespace countersign {

using namespace columns;

namespace {

constexpr const char* kUnderPolicy = " AND tenant = ? AND policy = ?";
constexpr const char* kTallyKey = "tenant, state, policy, policy_version, causes, paused";

} // namespace

StoreWriter::StoreWriter(Database& database, const Blobs& blobs)
    : m_database(database)
    , m_blobs(blobs)
{
}

void StoreWriter::put(const TaskRecord& record)
{
    m_database.put("tasks", record.toRow());
    m_touched.ids << record.id;
    const QString inputs = record.id + "/inputs";
    if (record.erased == Erased::Nothing) {
        for (const InputRecord& input : record.inputs) {
            use(record.tenant, inputs, input.digest);
            use(record.tenant, inputs, input.original);
        }
    } else {
        letGo(inputs);
    }
    if (record.erased != Erased::Everything) {
        for (const Digest& blob : {record.script, record.standardOutput, record.standardError})
            use(record.tenant, record.id, blob);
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
    tally(record.id, -1);
    m_database.put("artifacts", record.toRow());
    tally(record.id, 1);
    m_touched.ids << record.id;
    if (record.state == ArtifactState::Deleted)
        letGo(record.id);
    else
        use(record.tenant, record.id, record.digest);
}

void StoreWriter::put(const DeliveryRecord& record)
{
    m_database.put("deliveries", record.toRow());
    m_touched.ids << record.id << record.artifact;
    m_touched.kind = std::max(m_touched.kind, ChangeKind::Deliveries);
}

void StoreWriter::add(const DecisionRecord& record)
{
    m_database.insert("decisions", record.toRow());
    m_touched.ids << record.artifact << record.delivery;
    m_touched.kind = std::max(m_touched.kind, ChangeKind::Deliveries);
}

void StoreWriter::add(const StepRecord& record)
{
    m_database.insert("steps", record.toRow());
    use(record.tenant, record.task, record.digest);
}

void StoreWriter::renewEpoch(const PolicyRecord& policy)
{
    rules().execute("UPDATE policies SET epoch = ? WHERE tenant = ? AND name = ? AND version = ?",
                    {PolicyRecord::newEpoch(), policy.tenant, policy.name, policy.version});
}

void StoreWriter::checkAgain(const PolicyRecord& policy)
{
    for (const char* waiting : {"state = 'candidate'", "state = 'quarantined' AND paused = 1"})
        rules().execute(QString("UPDATE artifacts SET state = 'checking', paused = 0 WHERE ") + waiting
                            + kUnderPolicy,
                        {policy.tenant, policy.name});
    tallyAgain(policy);
}

void StoreWriter::quarantineForPause(const PolicyRecord& policy)
{
    rules().execute(
        QString("UPDATE artifacts SET state = 'quarantined', paused = 1 WHERE state = 'candidate'")
            + kUnderPolicy,
        {policy.tenant, policy.name});
    tallyAgain(policy);
}

void StoreWriter::liftPause(const PolicyRecord& policy)
{
    rules().execute(QString("UPDATE artifacts SET paused = 0, state = CASE checked_version WHEN ? THEN "
                            "'candidate' ELSE 'checking' END "
                            "WHERE state = 'quarantined' AND paused = 1")
                        + kUnderPolicy,
                    {policy.version, policy.tenant, policy.name});
    tallyAgain(policy);
}

Database& StoreWriter::rules()
{
    m_touched.kind = ChangeKind::Rules;
    return m_database;
}

void StoreWriter::removeFrom(const QString& table, const QString& id)
{
    rules().execute("DELETE FROM " + table + " WHERE id = ?", {id});
}

void StoreWriter::use(const QString& tenant, const QString& owner, const Digest& blob)
{
    if (blob == Digest())
        return;
    const qint64 size = m_blobs.sizeOf(blob);
    chargeIfUnused(tenant, blob, size);
    m_database.execute(
        "INSERT INTO uses (owner, sha256, tenant, size) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING",
        {owner, blob.hex(), tenant, size});
}

void StoreWriter::letGo(const QString& owner)
{
    const std::vector<Row> rows = m_database.select("SELECT * FROM uses WHERE owner = ?", {owner});
    m_database.execute("DELETE FROM uses WHERE owner = ?", {owner});
    for (const Row& row : rows) {
        const Columns use(row);
        m_blobs.doubt(use.digest("sha256"));
        chargeIfUnused(use.text("tenant"), use.digest("sha256"), -use.number("size"));
    }
}

void StoreWriter::chargeIfUnused(const QString& tenant, const Digest& blob, qint64 bytes)
{
    if (m_database.select("SELECT 1 FROM uses WHERE sha256 = ? AND tenant = ? LIMIT 1", {blob.hex(), tenant})
            .empty())
        m_database.execute("INSERT INTO usage (tenant, bytes) VALUES (?, ?) ON CONFLICT (tenant) DO UPDATE "
                           "SET bytes = usage.bytes + excluded.bytes",
                           {tenant, bytes});
}

void StoreWriter::tally(const QString& artifactId, qint64 change)
{
    static const QString sql
        = QString("INSERT INTO tallies (%1, files) SELECT %1, ? FROM artifacts WHERE id = ? "
                  "ON CONFLICT (%1) DO UPDATE SET files = tallies.files + excluded.files")
              .arg(kTallyKey);
    m_database.execute(sql, {change, artifactId});
}

void StoreWriter::tallyAgain(const PolicyRecord& policy)
{
    const QString rows = QString("WHERE state IN ('checking', 'candidate', 'quarantined')") + kUnderPolicy;
    m_database.execute("DELETE FROM tallies " + rows, {policy.tenant, policy.name});
    m_database.execute(
        QString("INSERT INTO tallies (%1, files) SELECT %1, count(*) FROM artifacts %2 GROUP BY %1")
            .arg(kTallyKey, rows),
        {policy.tenant, policy.name});
}

} // namespace countersign
