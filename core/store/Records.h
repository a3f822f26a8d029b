#pragma once

#include "base/States.h"
#include "base/Time.h"
#include "crypto/Keys.h"
#include "findings/Inspection.h"
#include "store/Database.h"

#include <QMap>

namespace countersign {

struct TenantRecord {
    QString name;
    QStringList folders; ///< Where its policies may read and deliver.
    // Its quotas. With 0, the installation's usual one holds.
    qint64 maxCells = 0;
    qint64 maxBytes = 0;

    Row toRow() const;
    static TenantRecord fromRow(const Row& row);
};

struct Grant {
    QString tenant; ///< Empty for the operator, whose role spans the installation.
    Role role = Role::Agent;
    Time since;

    QJsonObject toJson() const;
    static Grant fromJson(const QJsonObject& json);
};

/// A person or an agent. One with no grants has been removed, and is kept so that old signatures verify.
struct Principal {
    QString id;
    QString name;
    std::optional<PublicKey> key; ///< Agents have none.
    QString credential; ///< The key's fingerprint, or the hash of the agent's token.
    std::vector<Grant> grants;
    Time created;
    bool isRetired = false; ///< It only holds a key that was replaced, which is never enrolled again.

    bool isActive() const { return !grants.empty(); }
    bool isOperator() const { return holds(Role::Operator, {}); }
    bool holds(Role role, const QString& tenant) const { return grant(role, tenant) != nullptr; }
    const Grant* grant(Role role, const QString& tenant) const;
    QStringList tenants() const;

    Row toRow() const;
    static Principal fromRow(const Row& row);
};

/// Leave for one person to enrol a key, once.
struct InvitationRecord {
    QString id;
    QString tenant;
    QString name;
    QStringList roles; ///< None, if it is to replace a key.
    QString oldKey; ///< The fingerprint of the key that it is to replace.
    QString credential; ///< By which its secret is known.
    QString inviter; ///< Their key's fingerprint. Empty if it was issued on the executor's own machine.
    Time created;
    Time expires;

    Row toRow() const;
    static InvitationRecord fromRow(const Row& row);
};

struct PolicyRecord {
    QString tenant;
    QString name;
    qint64 version = 0;
    QString source;
    QString epoch;
    QString author;
    Time created;

    Digest digest() const { return Digest::of(source.toUtf8()); }
    static QString newEpoch();
    Row toRow() const;
    static PolicyRecord fromRow(const Row& row);
};

struct InputRecord {
    QString name;
    QString fileName;
    Digest digest; ///< As the cell saw it.
    Digest original; ///< With the columns that were removed, which only the leak check reads.

    QJsonObject toJson() const;
    static InputRecord fromJson(const QJsonObject& json);
};

/// How much of a task's content has gone. Stored as its number.
enum class Erased : std::uint8_t { Nothing, Inputs, Everything };

enum class TaskKind : std::uint8_t {
    Script,
    Session, ///< Its script is all the code that it ran.
    Submission, ///< It runs nothing.
};

constexpr auto namesOf(TaskKind)
{
    return std::array{"script", "session", "submission"};
}

struct TaskRecord {
    QString id;
    QString tenant;
    QString policy;
    qint64 policyVersion = 0;
    QJsonObject narrowing; ///< With the policy's version, this freezes the contract.
    QString requesterId;
    QString requester;
    TaskKind kind = TaskKind::Script;
    QString scriptName;
    Digest script;
    std::vector<InputRecord> inputs;
    TaskState state = TaskState::Running;
    qint64 exitCode = -1;
    std::optional<Error> error;
    Digest standardOutput;
    Digest standardError;
    Time created;
    Time expires;
    Time ended;
    Erased erased = Erased::Nothing;
    QString supersedes; ///< The artifact that it is to make a new version of, if any.
    QJsonObject label; ///< A session's, for its requester to know it by.

    bool isSession() const { return kind == TaskKind::Session; }
    bool isSubmission() const { return kind == TaskKind::Submission; }

    /// One that holds a submitted file or a change set, and has ended as it begins.
    static TaskRecord runningNothing(const PolicyRecord& policy, const Principal& requester, Time now);

    Row toRow() const;
    static TaskRecord fromRow(const Row& row);
};

struct ArtifactRecord {
    QString id;
    QString tenant;
    QString task;
    QString name;
    Digest digest;
    qint64 size = 0;
    ArtifactState state = ArtifactState::Checking;
    Inspection inspection;
    qint64 checkedVersion = 0; ///< The version of its policy that the findings hold for.
    Time created;
    Time expires;
    Time revoked; ///< Approvals issued up to this moment are void.
    Digest released; ///< The findings that security staff signed for, if they have.
    QString original; ///< The artifact that this is a clean copy of, if it is one.
    QString report; ///< The artifact that this change set was proposed from, if it is one.
    bool isPaused = false; ///< Quarantined for a pause alone. Its finding says so, and is not stored.
    QString heldBy; ///< Who has barred its deletion, if anyone has.
    QString supersedes; ///< The artifact that this is a new version of, if it is one.
    // Its task's, so that a queue can be searched without reading those.
    QString policy;
    qint64 policyVersion = 0;
    QString requester;
    /// Its session handed it in or had closed it, so how that ended has no bearing on it.
    bool isFinished = false;
    QString askedEffect; ///< Where its requester would like it sent. That permits nothing.
    bool wasInterrupted = false; ///< The call that wrote it failed, or never ended.
    Time checkedSecrets; ///< When the newest of the secrets that it was searched for had been set.

    /// A new one, still to be checked.
    static ArtifactRecord madeBy(const TaskRecord& task, const QString& name, const Digest& digest,
                                 qint64 size, Time now);
    /// Whether it may be half written.
    bool wasCutShort(const TaskRecord& maker) const
    {
        return !isFinished && (wasInterrupted || maker.state != TaskState::Succeeded);
    }
    /// Whether it has reached a state that nothing but deletion follows.
    bool isClosed() const;

    Row toRow() const;
    static ArtifactRecord fromRow(const Row& row);
};

struct DeliveryRecord {
    QString id;
    QString tenant;
    QString artifact;
    Digest digest;
    QString effect;
    QString destination;
    DeliveryState state = DeliveryState::Waiting;
    QString detail; ///< Why it is in that state, in a sentence.
    Time due; ///< When its hold ends, once it has all its approvals.
    Time created;
    qint64 policyVersion = 0; ///< The one that it was approved under.
    bool isUnsent = false; ///< It failed before anything left, so it can be tried again.
    bool wasNameTaken = false; ///< It failed because the receiver has another file at its address.

    /// Whether the bytes have left, or may have.
    bool hasLeft() const;
    /// Whether it makes its artifact an approved one.
    bool carriesApproval() const { return hasLeft() || (state == DeliveryState::Waiting && due != Time()); }
    Row toRow() const;
    static DeliveryRecord fromRow(const Row& row);
};

/// The kill switch, for one policy, one tenant or everything.
struct PauseRecord {
    QString tenant; ///< Empty for everything.
    QString policy; ///< Empty for all of the tenant's.
    QString person;
    QString reason;
    Time created;

    QString id() const { return tenant + '/' + policy; }
    bool covers(const QString& otherTenant, const QString& otherPolicy) const;

    Row toRow() const;
    static PauseRecord fromRow(const Row& row);
};

struct SecretRecord {
    QString tenant;
    QString name;
    QByteArray sealed;
    Time created;

    QString id() const { return tenant + '/' + name; }
    Row toRow() const;
    static SecretRecord fromRow(const Row& row);
};

struct DecisionRecord {
    QString id;
    QString tenant;
    QString action;
    QString signer;
    QString reason;
    QString artifact;
    QString delivery;
    QByteArray envelope;
    QByteArray document; ///< What was signed, where that is a change. For a return, its comments.
    Time created;

    Row toRow() const;
    static DecisionRecord fromRow(const Row& row);
};

} // namespace countersign
