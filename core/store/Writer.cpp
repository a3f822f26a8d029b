#include "store/Writer.h"

#include "store/QueueSearch.h"
#include "store/Rows.h"

namespace countersign {

namespace {

constexpr const char* kUnderPolicy = " AND tenant = ? AND policy = ?";
constexpr const char* kTallyKey = "tenant, state, policy, policy_version, causes, paused";

void insistOnMove(bool isAllowed, const QString& id, const QString& to)
{
    if (!isAllowed)
        throw StoreFailure(
            {ErrorCode::Internal, QString("%1 cannot become %2 from where it stands.").arg(id, to)});
}

} // namespace

StoreWriter::StoreWriter(Database& database, const Blobs& blobs)
    : m_database(database)
    , m_blobs(blobs)
{
}

void StoreWriter::put(const Principal& record)
{
    m_wrotePrincipal = true;
    rules().put("principals", toRow(record));
}

void StoreWriter::put(const TaskRecord& record)
{
    m_database.put("tasks", record.toSearchableRow());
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
        for (const auto& file : m_database.all<ArtifactRecord>(
                 "SELECT * FROM artifacts WHERE task = ? AND title <> ''", {record.id}))
            m_database.execute("UPDATE artifacts SET title = '', folded_name = ? WHERE id = ?",
                               {QueueSearch::folded(file.name), file.id});
        m_database.execute("UPDATE steps SET size = 0, sent = '', inspection = '{}' WHERE task = ?",
                           {record.id});
        m_database.execute("UPDATE steps SET target = '', detail = '' WHERE task = ? AND kind = 'job'",
                           {record.id});
    }
}

void StoreWriter::add(const ArtifactRecord& record)
{
    insistOnMove(!storedStage(record) && Stage::of(record) == Stage(), record.id, nameOf(record.state));
    save(record);
}

void StoreWriter::update(const ArtifactRecord& record)
{
    insistOnMove(storedStage(record) == Stage::of(record), record.id, nameOf(record.state));
    save(record);
}

void StoreWriter::move(ArtifactRecord record, ArtifactMove move)
{
    const ArtifactTransition& transition = transitionOf(move);
    const std::optional<Stage> from = storedStage(record);
    insistOnMove(from && transition.startsAt(*from), record.id, nameOf(transition.to.state));
    record.state = transition.to.state;
    record.isPaused = transition.to.isPaused;
    if (move == ArtifactMove::Erase)
        record.inspection = record.inspection.withoutContent();
    if (record.action && record.isClosed())
        record.action->login.clear();
    save(record);
}

void StoreWriter::moveAll(const PolicyRecord& policy, const std::vector<Stage>& from, ArtifactMove move,
                          const QString& condition)
{
    const ArtifactTransition& transition = transitionOf(move);
    for (const Stage stage : from) {
        insistOnMove(transition.startsAt(stage), policy.name, nameOf(transition.to.state));
        rules().execute("UPDATE artifacts SET state = ?, paused = ? WHERE state = ? AND paused = ? AND "
                            + condition + kUnderPolicy,
                        {nameOf(transition.to.state), int{transition.to.isPaused}, nameOf(stage.state),
                         int{stage.isPaused}, policy.tenant, policy.name});
    }
    tallyAgain(policy);
}

std::optional<Stage> StoreWriter::storedStage(const ArtifactRecord& record) const
{
    const std::vector<Row> rows
        = m_database.select("SELECT state, paused FROM artifacts WHERE id = ?", {record.id});
    if (rows.empty())
        return std::nullopt;
    return Stage{column<ArtifactState>(rows.front(), "state"), column<bool>(rows.front(), "paused")};
}

void StoreWriter::save(const ArtifactRecord& record)
{
    tally(record.id, -1);
    m_database.put("artifacts", record.toSearchableRow());
    tally(record.id, 1);
    m_touched.ids << record.id;
    if (record.state == ArtifactState::Deleted) {
        letGo(record.id);
        m_database.execute("DELETE FROM marks WHERE artifact = ?", {record.id});
        m_database.execute("UPDATE deliveries SET reply = '{}', reply_fields = '{}' WHERE artifact = ?",
                           {record.id});
    } else {
        use(record.tenant, record.id, record.digest);
    }
}

void StoreWriter::add(const DeliveryRecord& record)
{
    insistOnMove(m_database.count("deliveries WHERE id = ?", {record.id}) == 0
                     && record.state == DeliveryState::Waiting,
                 record.id, nameOf(record.state));
    save(record);
}

void StoreWriter::move(DeliveryRecord record, DeliveryState to)
{
    const std::vector<Row> rows = m_database.select("SELECT state FROM deliveries WHERE id = ?", {record.id});
    insistOnMove(!rows.empty() && mayMove(column<DeliveryState>(rows.front(), "state"), to), record.id,
                 nameOf(to));
    record.state = to;
    save(record);
}

void StoreWriter::save(DeliveryRecord record)
{
    if (record.reply
        && m_database.count("artifacts WHERE id = ? AND state = 'deleted'", {record.artifact}) > 0)
        record.reply.reset(); // It may quote what was erased.
    m_database.put("deliveries", toRow(record));
    for (const QString& artifact : record.artifacts())
        m_database.execute(
            "INSERT INTO delivery_files (artifact, delivery) VALUES (?, ?) ON CONFLICT DO NOTHING",
            {artifact, record.id});
    m_touched.ids << record.id << record.artifacts();
    m_touched.kind = std::max(m_touched.kind, ChangeKind::Deliveries);
}

void StoreWriter::add(const DecisionRecord& record)
{
    m_database.insert("decisions", toRow(record));
    m_touched.ids << record.artifact << record.delivery;
    if (const auto delivery
        = m_database.first<DeliveryRecord>("SELECT * FROM deliveries WHERE id = ?", {record.delivery}))
        m_touched.ids << delivery->artifacts();
    m_touched.kind = std::max(m_touched.kind, ChangeKind::Deliveries);
}

void StoreWriter::add(const StepRecord& record)
{
    m_database.insert("steps", toRow(record));
    use(record.tenant, record.task, record.digest);
}

void StoreWriter::renewEpoch(const PolicyRecord& policy)
{
    rules().execute("UPDATE policies SET epoch = ? WHERE tenant = ? AND name = ? AND version = ?",
                    {PolicyRecord::newEpoch(), policy.tenant, policy.name, policy.version});
}

void StoreWriter::checkAgain(const PolicyRecord& policy)
{
    moveAll(policy, {kCandidate, kPaused}, ArtifactMove::Recheck);
}

void StoreWriter::quarantineForPause(const PolicyRecord& policy)
{
    moveAll(policy, {kCandidate}, ArtifactMove::Pause);
}

void StoreWriter::liftPause(const PolicyRecord& policy)
{
    moveAll(policy, {kPaused}, ArtifactMove::Resume, QString("checked_version = %1").arg(policy.version));
    moveAll(policy, {kPaused}, ArtifactMove::Recheck);
}

Database& StoreWriter::rules()
{
    m_touched.kind = ChangeKind::Rules;
    return m_database;
}

void StoreWriter::putUnder(const QString& id, const QString& table, Row row)
{
    row["id"] = id;
    rules().put(table, row);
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
        const auto blob = column<Digest>(row, "sha256");
        m_blobs.doubt(blob);
        chargeIfUnused(column<QString>(row, "tenant"), blob, -column<qint64>(row, "size"));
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
