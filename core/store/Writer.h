#pragma once

#include "store/Blobs.h"
#include "store/Records.h"
#include "store/TaskRecords.h"

namespace countersign {

/// The only way to write. It exists only inside `Store::commit`, so no change can miss the log. It also keeps
/// track of which records use which blobs.
class StoreWriter {
public:
    void put(const TenantRecord& record) { m_database.put("tenants", record.toRow()); }
    void put(const Principal& record) { m_database.put("principals", record.toRow()); }
    void put(const TaskRecord& record);
    void put(const ArtifactRecord& record);
    void put(const DeliveryRecord& record) { m_database.put("deliveries", record.toRow()); }
    void put(const SecretRecord& record) { m_database.put("secrets", record.toRow()); }
    void put(const AskRecord& record) { m_database.put("asks", record.toRow()); }
    void put(const ComparisonRecord& record) { m_database.put("comparisons", record.toRow()); }
    void put(const PauseRecord& record) { m_database.put("pauses", record.toRow()); }

    void add(const StepRecord& record);
    void add(const PolicyRecord& record) { m_database.insert("policies", record.toRow()); }
    /// Fails if the id was used before: this is what spends an approval.
    void add(const DecisionRecord& record) { m_database.insert("decisions", record.toRow()); }

    void remove(const ComparisonRecord& record) { removeFrom("comparisons", record.id); }
    void remove(const SecretRecord& record) { removeFrom("secrets", record.id()); }
    void remove(const PauseRecord& record) { removeFrom("pauses", record.id()); }

    /// Voids whatever has been signed under this version.
    void renewEpoch(const PolicyRecord& policy);
    void quarantineForPause(const PolicyRecord& policy);
    /// Lifts only the quarantine that a pause imposed.
    void liftPause(const PolicyRecord& policy);

    void setClockDoubted(bool isDoubted) { m_database.setSetting("clock_doubted", isDoubted ? "yes" : ""); }

private:
    friend class Store;
    StoreWriter(Database& database, const Blobs& blobs);

    void removeFrom(const QString& table, const QString& id);
    void use(const QString& owner, const Digest& blob);
    void letGo(const QString& owner);

    Database& m_database;
    const Blobs& m_blobs;
};

} // namespace countersign
