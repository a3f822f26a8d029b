#pragma once

#include "crypto/Seal.h"
#include "platform/Home.h"
#include "store/AuditLog.h"
#include "store/Blobs.h"
#include "store/QueueSearch.h"
#include "store/Records.h"
#include "store/TaskRecords.h"
#include "store/Writer.h"

#include <variant>

namespace countersign {

struct NameSearch;
struct TaskSearch;

/// One page of a long list, without its records. It can be short, or empty, and still have another after it.
struct Places {
    std::vector<Cursor> found;
    std::optional<Cursor> next;
};

/// How many wait in one state, and since when.
struct Backlog {
    qint64 count = 0;
    std::optional<Time> oldest;
};

/// Tasks are swept in batches, numbered from 0 in the order in which they were stored.
struct TaskBatch {
    qint64 number = 0;
};
/// One task or one batch. With an empty id, all of them.
using TaskScope = std::variant<QString, TaskBatch>;

/// Which of a requester's artifacts may be wanted. Whatever is left empty does not narrow it.
struct OwnArtifacts {
    TaskId task;
    std::optional<ArtifactState>
        state; ///< A stand-in is found whatever its own, since it is shown with another.
};

/// What a restored store took over from the one that it replaces, and what it could not.
struct CarriedOver {
    qint64 decisions = 0;
    qint64 filesLeftBehind = 0; ///< They were made after the backup.
    QStringList deliveriesLeftBehind; ///< Of those files, the ones that have left or may have.
};

/// Everything that the executor remembers. Any call may throw StoreFailure.
class Store {
public:
    using Writer = StoreWriter;
    using Change = std::function<void(Writer&)>;

    Store(const Home& home, Time now);

    /// The change and its log entry are kept together or not at all.
    Touched commit(const Event& event, Time time, const Change& change = {});

    /// Takes over what was decided in `later`, which is this store as it went on to be. See CarryOver.cpp.
    CarriedOver carryOver(const Store& later);

    Reserve& reserve() const { return m_reserve; }
    const QString& executorId() const { return m_executorId; }
    const AuditLog& log() const { return m_log; }
    const Blobs& blobs() const { return m_blobs; }

    std::optional<TenantRecord> tenant(const QString& name) const;
    std::vector<TenantRecord> tenants() const;
    /// Of the blobs that its records use.
    qint64 bytesStoredBy(const QString& tenant) const;
    Backlog backlog(const QString& tenant, ArtifactState state) const;
    Backlog backlog(const QString& tenant, DeliveryState state) const;

    std::optional<Principal> principal(const QString& id) const;
    /// The latest to have it, who may since have been removed.
    std::optional<Principal> principalWithCredential(const QString& credential) const;
    std::vector<Principal> activePrincipals() const;
    std::vector<Principal> activePrincipalsNamed(const QString& name) const;
    /// The active ones, by name.
    std::vector<NamedAccount> namedAccounts() const;
    /// Those that are unspent, expired or not.
    std::vector<InvitationRecord> invitations() const;
    std::optional<InvitationRecord> invitationWithCredential(const QString& credential) const;

    std::optional<PolicyRecord> currentPolicy(const QString& tenant, const QString& name) const;
    std::optional<PolicyRecord> policy(const QString& tenant, const QString& name, qint64 version) const;
    /// Newest first, from the one before `version`.
    std::vector<PolicyRecord> policyHistory(const QString& tenant, const QString& name, qint64 version,
                                            qint64 count) const;
    std::vector<PolicyRecord> currentPolicies(const QString& tenant) const;

    std::optional<TaskRecord> task(const TaskId& id) const;
    /// Those that may be wanted, among the next `count`.
    Places tasks(const TaskSearch& search, const Cursor& after, qint64 count) const;
    /// The latest that have ended.
    std::vector<TaskRecord> tasksUnder(const QString& tenant, const QString& policy, qint64 count) const;
    std::vector<TaskRecord> runningTasks() const;
    std::vector<JobOutcome> jobOutcomes(const TaskId& task, qint64 count) const;
    std::vector<TaskRecord> sessionsOf(const Principal& requester, bool onlyOpen, const Cursor& after,
                                       qint64 count) const;

    std::optional<StepRecord> step(const StepId& id) const;
    /// Gives all of a task's steps, on whichever thread calls it, since they can be many.
    std::function<Result<std::vector<StepRecord>>()> stepReader(const TaskId& task) const;
    /// In order, from the one after `number`.
    std::vector<StepRecord> steps(const TaskId& task, qint64 number = 0, qint64 count = kMaxSteps + 1) const;
    /// Those of its steps that asked for an address.
    std::vector<StepRecord> sources(const TaskId& task, qint64 count) const;
    qint64 sourceCount(const TaskId& task) const;
    /// The last request for an address, as it was written or as a client escaped it.
    std::optional<StepRecord> lastRequestFor(const TaskId& task, const QStringList& addresses) const;

    std::optional<AskRecord> ask(const AskId& id) const;
    std::optional<AskRecord> openAsk(const QString& tenant, const QString& policy, const QString& address,
                                     const QString& askerId) const;
    std::vector<AskRecord> asks(const QStringList& tenants, bool onlyOpen, const Cursor& after,
                                qint64 count) const;
    qint64 countOpenAsks(const QString& tenant, const QString& policy) const;

    std::optional<ComparisonRecord> comparison(const QString& id) const;
    std::vector<ComparisonRecord> comparisonsOf(const QString& ownerId) const;
    /// Soonest first.
    std::vector<ComparisonRecord> scheduledComparisons() const;

    std::optional<ArtifactRecord> artifact(const ArtifactId& id) const;
    std::vector<ArtifactRecord> artifactsOfTask(const TaskId& task) const;
    std::vector<ArtifactRecord> artifactsRequestedBy(const Principal& requester, const OwnArtifacts& wanted,
                                                     const Cursor& after, qint64 count) const;
    /// Those that are being checked or await someone, newest first. One call looks at only so many.
    Places openArtifacts(const QueueSearch& search, const Cursor& after, qint64 count) const;
    /// Those of `ids` that are artifacts of the search's tenants, and whether each meets it.
    QMap<QString, bool> matchArtifacts(const QueueSearch& search, const QStringList& ids) const;
    /// Gives the newest that meet it, on whichever thread calls it, since it may look at every one.
    std::function<Result<std::vector<Cursor>>()> nameFinder(const NameSearch& search, qint64 count) const;
    std::vector<QuarantineCount> countQuarantined(const QStringList& tenants) const;
    /// The reports of the earlier runs of a task's saved comparison, the latest first.
    std::vector<ArtifactRecord> earlierReportsOf(const TaskRecord& task, qint64 count) const;
    /// Those that were made before `artifact`, under its policy, and approved. Newest first.
    std::vector<ArtifactRecord> approvedBefore(const ArtifactRecord& artifact, qint64 count) const;
    std::optional<ArtifactRecord> newVersionOf(const ArtifactId& artifact) const;
    qint64 countCandidates(const QString& tenant, const QString& policy) const;
    std::vector<ArtifactRecord> uncheckedArtifacts(const QString& tenant, qint64 count) const;
    /// Among the latest `count` with these bytes, those on which someone has signed something. Newest first.
    std::vector<ArtifactRecord> decidedTwins(const QString& tenant, const Digest& digest, qint64 count) const;

    /// None of these three gives what is paused.
    /// Those past their keep, but for any that is held or has a delivery unsettled.
    std::vector<ArtifactRecord> expiredArtifacts(Time now, qint64 count) const;
    /// Ended tasks whose artifacts are all settled.
    std::vector<TaskRecord> tasksWithSpentInputs(const TaskScope& scope, qint64 count) const;
    /// Those whose artifacts are all deleted and past their keep, or that made none and ended before
    /// `cutOff`.
    std::vector<TaskRecord> tasksPastKeep(const TaskScope& scope, Time now, Time cutOff, qint64 count) const;
    qint64 taskBatches() const;
    /// Erases the blobs that have come into doubt, if no record uses them.
    void eraseUnusedBlobs() const;
    bool emptyJournal() const { return m_database.emptyJournal(); }
    /// The fingerprint of the one that an operator has a copy of, if any.
    QString savedRecoveryKey() const { return m_database.setting("saved_recovery_key"); }
    bool isClockDoubted() const { return !m_database.setting("clock_doubted").isEmpty(); }

    std::vector<PauseRecord> pauses() const;
    /// The current version of each policy that a pause would cover.
    std::vector<PolicyRecord> policiesUnder(const PauseRecord& pause) const;

    std::optional<DeliveryRecord> delivery(const DeliveryId& id) const;
    Places deliveries(const QStringList& tenants, const Cursor& after, qint64 count,
                      bool onlyWaiting = false) const;
    std::vector<DeliveryRecord> deliveriesOf(const ArtifactId& artifact) const;
    /// Its file, or those of its set. A restore can have left some of a set's behind, but never all.
    std::vector<ArtifactRecord> filesOf(const DeliveryRecord& delivery) const;
    std::vector<DeliveryRecord> deliveriesIn(DeliveryState state) const;
    std::vector<DeliveryRecord> deliveriesTo(const QString& destination) const;
    /// The newest that has brought a file of this name to the same folder since.
    std::optional<DeliveryRecord> laterDeliveryLike(const DeliveryRecord& earlier, const QString& name) const;

    std::optional<SecretRecord> secret(const QString& tenant, const QString& name) const;
    std::vector<SecretRecord> secrets(const QString& tenant) const;
    /// When the latest was set. Each is later than the one before, whatever the clock does.
    Time newestSecret(const QString& tenant) const;
    SecretRecord sealSecret(const QString& tenant, const QString& name, const QByteArray& value,
                            Time now) const;
    Result<QByteArray> openSecret(const SecretRecord& secret) const;
    Result<QByteArray> openSecret(const QString& tenant, const QString& name) const;

    std::optional<ToolRecord> tool(const QString& id) const;
    bool hasChangedTools(const QString& tenant) const;

    std::vector<MarkRecord> marksOn(const ArtifactId& artifact, const QString& personId) const;

    bool hasDecision(const QString& id) const;
    std::vector<DecisionRecord> decisionsOn(const ArtifactId& artifact) const;

private:
    template <class Record>
    std::vector<Record> page(const QString& selection, const QStringList& tenants, const Cursor& after,
                             qint64 count, QVariantList values = {}) const;

    std::vector<TaskRecord> endedTasks(const TaskScope& scope, const QString& condition, QVariantList values,
                                       qint64 count) const;

    mutable Reserve m_reserve;
    Database m_database;
    QString m_file;
    QString m_executorId;
    AuditLog m_log;
    Blobs m_blobs;
    SealingKey m_sealingKey;
    /// Until one is written, since checking each key takes a while.
    mutable std::optional<std::vector<Principal>> m_activePrincipals;
    /// The last that was decoded, with its row. Paging through a large workbook asks for it again and again.
    mutable std::pair<Row, ArtifactRecord> m_lastArtifact;
};

} // namespace countersign
