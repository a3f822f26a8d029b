#pragma once

#include "base/Home.h"
#include "store/AuditLog.h"
#include "store/Blobs.h"
#include "store/Records.h"
#include "store/TaskRecords.h"

namespace countersign {

/// A place in a list that runs from newest to oldest. The default is its start.
struct Cursor {
    Time created = Time::max();
    QString id;
};

/// Everything that the executor remembers. Any call may throw StoreFailure.
class Store {
public:
    /// The only way to write. It exists only inside `commit`, so no change can miss the log.
    class Writer {
    public:
        void put(const TenantRecord& record) { m_database.put("tenants", record.toRow()); }
        void put(const Principal& record) { m_database.put("principals", record.toRow()); }
        void put(const TaskRecord& record) { m_database.put("tasks", record.toRow()); }
        void put(const ArtifactRecord& record) { m_database.put("artifacts", record.toRow()); }
        void put(const DeliveryRecord& record) { m_database.put("deliveries", record.toRow()); }
        void put(const SecretRecord& record) { m_database.put("secrets", record.toRow()); }
        void put(const AskRecord& record) { m_database.put("asks", record.toRow()); }
        void put(const ComparisonRecord& record) { m_database.put("comparisons", record.toRow()); }
        void remove(const ComparisonRecord& record)
        {
            m_database.execute("DELETE FROM comparisons WHERE id = ?", {record.id});
        }
        void remove(const SecretRecord& record)
        {
            m_database.execute("DELETE FROM secrets WHERE id = ?", {record.id()});
        }
        void add(const StepRecord& record) { m_database.insert("steps", record.toRow()); }
        void add(const PolicyRecord& record) { m_database.insert("policies", record.toRow()); }
        /// Fails if the id was used before: this is what spends an approval.
        void add(const DecisionRecord& record) { m_database.insert("decisions", record.toRow()); }

    private:
        friend class Store;
        explicit Writer(Database& database)
            : m_database(database)
        {
        }
        Database& m_database;
    };
    using Change = std::function<void(Writer&)>;

    Store(const Home& home, Time now);

    /// The change and its log entry are kept together or not at all.
    void commit(const Event& event, Time time, const Change& change = {});

    const QString& executorId() const { return m_executorId; }
    const AuditLog& log() const { return m_log; }
    const Blobs& blobs() const { return m_blobs; }

    std::optional<TenantRecord> tenant(const QString& name) const;
    std::vector<TenantRecord> tenants() const;

    std::optional<Principal> principal(const QString& id) const;
    /// The latest to have it, who may since have been removed.
    std::optional<Principal> principalWithCredential(const QString& credential) const;
    std::vector<Principal> activePrincipals() const;
    std::vector<Principal> activePrincipalsNamed(const QString& name) const;

    std::optional<PolicyRecord> currentPolicy(const QString& tenant, const QString& name) const;
    std::optional<PolicyRecord> policy(const QString& tenant, const QString& name, qint64 version) const;
    std::vector<PolicyRecord> currentPolicies(const QString& tenant) const;

    std::optional<TaskRecord> task(const QString& id) const;
    std::vector<TaskRecord> tasks(const QStringList& tenants, const Cursor& after, qint64 count) const;
    std::vector<TaskRecord> runningTasks() const;

    std::optional<StepRecord> step(const QString& id) const;
    /// In order, from the one after `number`.
    std::vector<StepRecord> steps(const QString& task, qint64 number = 0, qint64 count = kMaxSteps + 1) const;
    /// Those of its steps that asked for an address.
    std::vector<StepRecord> sources(const QString& task, qint64 count) const;
    qint64 sourceCount(const QString& task) const;

    std::optional<AskRecord> ask(const QString& id) const;
    std::optional<AskRecord> openAsk(const QString& tenant, const QString& policy, const QString& address,
                                     const QString& askerId) const;
    std::vector<AskRecord> asks(const QStringList& tenants, const Cursor& after, qint64 count) const;

    std::optional<ComparisonRecord> comparison(const QString& id) const;
    std::vector<ComparisonRecord> comparisonsOf(const QString& ownerId) const;
    /// Soonest first.
    std::vector<ComparisonRecord> scheduledComparisons() const;

    std::optional<ArtifactRecord> artifact(const QString& id) const;
    std::vector<ArtifactRecord> artifactsOfTask(const QString& task) const;
    /// Those that are being checked or await a decision.
    std::vector<ArtifactRecord> openArtifacts(const QStringList& tenants, const Cursor& after,
                                              qint64 count) const;
    std::vector<ArtifactRecord> candidatesUnder(const QString& tenant, const QString& policy) const;
    std::vector<ArtifactRecord> uncheckedArtifacts() const;
    std::vector<ArtifactRecord> quarantinedArtifacts(const QStringList& tenants, const Cursor& after,
                                                     qint64 count) const;
    /// Newest first.
    std::vector<ArtifactRecord> artifactsWithDigest(const QString& tenant, const Digest& digest,
                                                    qint64 count) const;
    /// Removes the blobs of deleted artifacts, except where another record has the same bytes. No blob may be
    /// on its way in meanwhile.
    void purgeDeletedBlobs() const;

    std::optional<DeliveryRecord> delivery(const QString& id) const;
    std::vector<DeliveryRecord> deliveries(const QStringList& tenants, const Cursor& after,
                                           qint64 count) const;
    std::vector<DeliveryRecord> deliveriesOf(const QString& artifact) const;
    std::vector<DeliveryRecord> deliveriesIn(DeliveryState state) const;

    std::vector<SecretRecord> secrets(const QString& tenant) const;
    SecretRecord sealSecret(const QString& tenant, const QString& name, const QByteArray& value,
                            Time now) const;
    Result<QByteArray> openSecret(const SecretRecord& secret) const;

    bool hasDecision(const QString& id) const;
    std::vector<DecisionRecord> decisionsOn(const QString& artifact) const;

private:
    template <class Record>
    std::vector<Record> page(const QString& selection, const QStringList& tenants, const Cursor& after,
                             qint64 count) const;

    Database m_database;
    QString m_executorId;
    AuditLog m_log;
    Blobs m_blobs;
    QByteArray m_sealingKey;
};

} // namespace countersign
