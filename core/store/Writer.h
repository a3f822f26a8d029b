#pragma once

#include "store/Blobs.h"
#include "store/Lifecycle.h"
#include "store/MarkRecord.h"
#include "store/TaskRecords.h"

namespace countersign {

/// What one commit wrote.
struct Touched {
    ChangeKind kind = ChangeKind::Work;
    QStringList ids; ///< Of the tasks, artifacts and deliveries that may now read differently.
};

/// The only way to write. It exists only inside `Store::commit`, so no change can miss the log. It also keeps
/// track of which records use which blobs, and of the totals that would take too long to count.
class StoreWriter {
public:
    void put(const TenantRecord& record) { rules().put("tenants", toRow(record)); }
    void put(const Principal& record);
    void put(const TaskRecord& record);
    void put(const MarkRecord& record);
    void put(const SecretRecord& record) { putUnder(record.id(), "secrets", toRow(record)); }
    void put(const ToolRecord& record) { rules().put("tools", toRow(record)); }
    void put(const AskRecord& record) { rules().put("asks", toRow(record)); }
    void put(const ComparisonRecord& record) { rules().put("comparisons", toRow(record)); }
    void put(const PauseRecord& record) { putUnder(record.id(), "pauses", toRow(record)); }

    /// These are the only ways in which an artifact or a delivery changes. Each saves the whole record, and
    /// fails the commit unless Lifecycle.cpp allows it from the state that is stored.
    void move(ArtifactRecord record, ArtifactMove move);
    void move(DeliveryRecord record, DeliveryState to);
    /// For a change to anything but its state.
    void update(const ArtifactRecord& record);

    void add(const ArtifactRecord& record);
    void add(const DeliveryRecord& record);
    void add(const StepRecord& record);
    void add(const InvitationRecord& record) { rules().insert("invitations", toRow(record)); }
    void add(const PolicyRecord& record) { rules().insert("policies", toRow(record)); }
    /// Fails if the id was used before: this is what spends an approval.
    void add(const DecisionRecord& record);

    void remove(const MarkRecord& record);
    void remove(const InvitationRecord& record) { removeFrom("invitations", record.id); }
    void remove(const ComparisonRecord& record) { removeFrom("comparisons", record.id); }
    void remove(const SecretRecord& record) { removeFrom("secrets", record.id()); }
    void remove(const PauseRecord& record) { removeFrom("pauses", record.id()); }

    /// Voids whatever has been signed under this version.
    void renewEpoch(const PolicyRecord& policy);
    /// Sends what awaits review under it, or would but for a pause, back to be checked.
    void checkAgain(const PolicyRecord& policy);
    void quarantineForPause(const PolicyRecord& policy);
    /// Lifts only the quarantine that a pause imposed.
    void liftPause(const PolicyRecord& policy);

    void setSavedRecoveryKey(const QString& fingerprint)
    {
        rules().setSetting("saved_recovery_key", fingerprint);
    }
    void setClockDoubted(bool isDoubted) { m_database.setSetting("clock_doubted", isDoubted ? "yes" : ""); }

private:
    friend class Store;
    StoreWriter(Database& database, const Blobs& blobs);

    /// The database, for a write that may change how anything reads.
    Database& rules();
    void save(const ArtifactRecord& record);
    void save(DeliveryRecord record);
    std::optional<Stage> storedStage(const ArtifactRecord& record) const;
    /// Moves all of a policy's artifacts that are at one of these stages, and meet the condition.
    void moveAll(const PolicyRecord& policy, const std::vector<Stage>& from, ArtifactMove move,
                 const QString& condition = "1");
    void putUnder(const QString& id, const QString& table, Row row);
    void removeFrom(const QString& table, const QString& id);
    void use(const QString& tenant, const QString& owner, const Digest& blob);
    void letGo(const QString& owner);
    /// A tenant pays once for a blob, however many of its records use it.
    void chargeIfUnused(const QString& tenant, const Digest& blob, qint64 bytes);
    void tally(const QString& artifactId, qint64 change);
    void tallyAgain(const PolicyRecord& policy);

    Database& m_database;
    const Blobs& m_blobs;
    Touched m_touched;
    bool m_wrotePrincipal = false;
};

} // namespace countersign
