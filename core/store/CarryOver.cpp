#include "store/Rows.h"
#include "store/Store.h"

namespace countersign {

// A restore brings back files and their records, and undoes no decision. So people, policies, secrets,
// tenants and pauses are taken as they last stood, and so is each file that the backup has, with its
// deliveries.

namespace {

template <class Record>
void forEachRecord(const Database& database, const QString& table, const std::function<void(Record)>& visit)
{
    database.forEach("SELECT * FROM " + table + " ORDER BY rowid", {},
                     [&](const Row& row) { visit(fromRow<Record>(row)); });
}

/// Those of `later` that `earlier` lacks, or has otherwise. Most of a long table is the same in both.
template <class Record>
void forEachChanged(const Database& earlier, const Database& later, const QString& table,
                    const std::function<void(Record)>& visit)
{
    const QString sameId = "SELECT * FROM " + table + " WHERE id = ?";
    later.forEach("SELECT * FROM " + table + " ORDER BY rowid", {}, [&](const Row& row) {
        if (const std::vector<Row> same = earlier.select(sameId, {row["id"]});
            same.empty() || same.front() != row)
            visit(fromRow<Record>(row));
    });
}

/// Content that only a wrong clock erased is worth having back, though not for anyone to send after all.
ArtifactRecord withContentOf(const ArtifactRecord& earlier, ArtifactRecord latest, const Store& later,
                             Time now)
{
    if (latest.state != ArtifactState::Deleted || earlier.state == ArtifactState::Deleted
        || latest.expires <= now)
        return latest;
    if (std::ranges::count(later.decisionsOn(latest.id), Action::Delete, &DecisionRecord::action) == 0) {
        const bool isUntouched = later.decisionsOn(latest.id).empty() && !later.newVersionOf(latest.id);
        latest.inspection = earlier.inspection;
        latest.state = isUntouched ? ArtifactState::Checking : ArtifactState::Rejected;
    }
    return latest;
}

} // namespace

CarriedOver Store::carryOver(const Store& later)
{
    const Database& from = later.m_database;
    const auto has = [this](const QString& table, const QString& id) {
        return m_database.count(table + " WHERE id = ?", {id}) > 0;
    };
    CarriedOver carried;
    Writer writer(m_database, m_blobs);
    m_database.transact([&] {
        carried = {};
        forEachRecord<TenantRecord>(from, "tenants", [&](const auto& tenant) { writer.put(tenant); });
        forEachRecord<Principal>(from, "principals", [&](const auto& principal) { writer.put(principal); });
        forEachRecord<PolicyRecord>(from, "policies", [&](const auto& version) {
            if (!policy(version.tenant, version.name, version.version))
                writer.add(version);
        });

        for (const char* table : {"pauses", "comparisons", "secrets"})
            m_database.execute(QString("DELETE FROM ") + table);
        forEachRecord<PauseRecord>(from, "pauses", [&](const auto& pause) { writer.put(pause); });
        forEachRecord<ComparisonRecord>(from, "comparisons", [&](const auto& saved) { writer.put(saved); });
        forEachRecord<SecretRecord>(from, "secrets", [&](SecretRecord record) {
            // If the later home had lost its sealing key, the secret may still be under this one.
            if (const auto value = later.openSecret(record))
                record.sealed = sealSecret(record.tenant, record.name, *value, record.created).sealed;
            writer.put(record);
        });
        forEachRecord<ToolRecord>(from, "tools", [&](const auto& tool) { writer.put(tool); });
        forEachRecord<AskRecord>(from, "asks", [&](const auto& ask) {
            if (ask.task.isEmpty() || has("tasks", ask.task))
                writer.put(ask);
        });
        writer.setSavedRecoveryKey(later.savedRecoveryKey());

        forEachChanged<ArtifactRecord>(m_database, from, "artifacts", [&](const ArtifactRecord& latest) {
            if (const auto earlier = artifact(latest.id); !earlier)
                ++carried.filesLeftBehind;
            else if (toRow(*earlier) != toRow(latest))
                writer.save(withContentOf(*earlier, latest, later, systemTime()));
        });
        forEachChanged<DeliveryRecord>(m_database, from, "deliveries", [&](DeliveryRecord sent) {
            // A set may hold a copy that was made since the backup. Its other files have been sent all the
            // same.
            const std::vector<ArtifactRecord> kept = filesOf(sent);
            if (!kept.empty()) {
                sent.artifact = kept.front().id;
                writer.save(sent);
            }
            if (std::ssize(kept) < sent.artifacts().size() && sent.hasLeft())
                carried.deliveriesLeftBehind << sent.id;
        });
        forEachRecord<DecisionRecord>(from, "decisions", [&](const DecisionRecord& decision) {
            if (!hasDecision(decision.id)
                && (decision.artifact.isEmpty() || has("artifacts", decision.artifact)
                    || has("deliveries", decision.delivery))) {
                writer.add(decision);
                ++carried.decisions;
            }
        });

        // Their log entries come too, with the times that they had, since stories and receipts rest on them.
        from.forEach("SELECT * FROM log WHERE seq >= ? ORDER BY seq", {m_log.size()}, [&](const Row& row) {
            const QJsonObject entry = column<QJsonObject>(row, "entry");
            const bool isKept = entry.contains("artifact")
                                    ? has("artifacts", entry["artifact"].toString())
                                          || has("deliveries", entry["delivery"].toString())
                                    : !entry.contains("task");
            if (isKept)
                m_log.append(
                    {entry["event"].toString(), entry["tenant"].toString(), entry["actor"].toString(), entry},
                    intact(parseTime(entry["time"].toString())));
        });
    });
    m_activePrincipals.reset();
    return carried;
}

} // namespace countersign
