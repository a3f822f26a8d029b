#pragma once

#include "api/People.h"
#include "base/FileSet.h"
#include "base/ReceiverReply.h"
#include "base/States.h"
#include "base/Time.h"
#include "comparison/Comparison.h"
#include "crypto/Keys.h"
#include "findings/Inspection.h"
#include "policy/Contract.h"
#include "store/Database.h"

#include <QMap>

namespace countersign {

struct TenantRecord {
    QString name;
    QStringList folders; ///< Where its policies may read and deliver.
    // Its quotas. With 0, the installation's usual one holds.
    qint64 maxCells = 0;
    qint64 maxBytes = 0;
};
DESCRIBE(TenantRecord, name, folders, maxCells, maxBytes)
KEY(TenantRecord::name, "id")

/// A person or an agent. One with no grants has been removed, and is kept so that old signatures verify.
struct Principal {
    QString id;
    QString name;
    std::optional<PublicKey> key; ///< Agents have none.
    QString credential; ///< The key's fingerprint, or the hash of the agent's token.
    std::vector<Grant> grants;
    Time created;
    bool isRetired = false; ///< It only holds a key that was replaced, which is never enrolled again.
    QString displayName;
    std::optional<SecurityKey> securityKey;

    bool isActive() const { return !grants.empty(); }
    bool isOperator() const { return holds(Role::Operator, {}); }
    bool holds(Role role, const QString& tenant) const { return grant(role, tenant) != nullptr; }
    const Grant* grant(Role role, const QString& tenant) const;
    QStringList tenants() const;
};
DESCRIBE(Principal, id, name, key, credential, grants, created, isRetired, displayName, securityKey)
KEY(Principal::key, "public_key")
KEY(Principal::isRetired, "retired")

/// A person or an agent without their key, which takes a while to read.
struct NamedAccount {
    QString name;
    QString displayName;
    std::vector<Grant> grants;
    bool isAgent = false;
};
DESCRIBE(NamedAccount, name, displayName, grants, isAgent)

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
    QString displayName;
};
DESCRIBE(InvitationRecord, id, tenant, name, roles, oldKey, credential, inviter, created, expires,
         displayName)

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
};
DESCRIBE(PolicyRecord, tenant, name, version, source, epoch, author, created)

struct InputRecord {
    QString name;
    QString fileName;
    Digest digest; ///< As the cell saw it.
    Digest original; ///< With the columns that were removed, which only the leak check reads.
    std::vector<ColumnKind> kinds; ///< Of each of its rule's columns.
    // Where it came from. With neither, its requester sent it.
    QString path;
    ArtifactId artifact;
    std::optional<Classification> classification; ///< That artifact's.
    bool isMadeUp = false;

    bool wasUploaded() const { return path.isEmpty() && artifact.isEmpty(); }
};
DESCRIBE(InputRecord, name, fileName, digest, original, kinds, path, artifact, classification, isMadeUp)
KEY(InputRecord::fileName, "file")
KEY(InputRecord::digest, "sha256")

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
    TaskId id;
    QString tenant;
    QString policy;
    qint64 policyVersion = 0;
    Narrowing narrowing; ///< With the policy's version, this freezes the contract.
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
    ArtifactId supersedes; ///< The artifact that it is to make a new version of, if any.
    QJsonObject label; ///< A session's, for its requester to know it by.
    std::optional<ComparisonJob> comparison; ///< What it runs, if that is no script.
    QString title; ///< Empty once it is erased, and for most of those that 0.1.0 stored.
    // A task that is run twice has two records, and each names the other.
    TaskId realRun;
    TaskId rehearsal;
    Digest image; ///< A part of its contract. Null if its cells have the host's programs.

    bool isRehearsal() const { return !realRun.isEmpty(); }
    bool isRealRun() const { return !rehearsal.isEmpty(); }
    bool isSession() const { return kind == TaskKind::Session; }
    bool isSubmission() const { return kind == TaskKind::Submission; }

    /// With the column that only searches read.
    Row toSearchableRow() const;

    /// One that holds a submitted file or a change set, and has ended as it begins.
    static TaskRecord runningNothing(const PolicyRecord& policy, const Principal& requester, Time now);
};
DESCRIBE(TaskRecord, id, tenant, policy, policyVersion, narrowing, requesterId, requester, kind, scriptName,
         script, inputs, state, exitCode, error, standardOutput, standardError, created, expires, ended,
         erased, supersedes, label, comparison, title, realRun, rehearsal, image)
KEY(TaskRecord::standardOutput, "stdout")
KEY(TaskRecord::standardError, "stderr")

/// What a mail, a form or a call is sent with, beside its bytes.
struct ActionTerms {
    QStringList blindCopies; ///< A mail's.
    QString effect; ///< The only one that a form or a call can go to.
    // A form's.
    QString address; ///< Where the browser sent it.
    QByteArray login; ///< The headers that the gateway would have added, sealed.
    // A call's.
    QString tool;
    Digest definition; ///< The tool's, as it then stood.
    QString schema; ///< From that definition.

    /// As a secret is sealed under its name.
    static QString nameOfLogin(const TaskId& task) { return "login/" + task; }
    bool operator==(const ActionTerms&) const = default;
};
DESCRIBE(ActionTerms, blindCopies, effect, address, login, tool, definition, schema)

struct ArtifactRecord {
    ArtifactId id;
    QString tenant;
    TaskId task;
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
    ArtifactId original; ///< The artifact that this is a clean copy of, if it is one.
    ArtifactId report; ///< The artifact that this change set was proposed from, if it is one.
    bool isPaused = false; ///< Quarantined for a pause alone. Its finding says so, and is not stored.
    QString heldBy; ///< Who has barred its deletion, if anyone has.
    ArtifactId supersedes; ///< The artifact that this is a new version of, if it is one.
    // Its task's, so that a queue can be searched without reading those.
    QString policy;
    qint64 policyVersion = 0;
    QString requester;
    /// Its session handed it in or had closed it, so how that ended has no bearing on it.
    bool isFinished = false;
    QString askedEffect; ///< Where its requester would like it sent. That permits nothing.
    bool wasInterrupted = false; ///< The call that wrote it failed, or never ended.
    Time checkedSecrets; ///< When the newest of the secrets that it was searched for had been set.
    QString title; ///< Its task's, for searches.
    std::optional<ActionTerms> action;

    /// A new one, still to be checked.
    static ArtifactRecord madeBy(const TaskRecord& task, const QString& name, const Digest& digest,
                                 qint64 size, Time now);
    /// A rehearsal's file stands in for the real run's, under that one's id and a suffix.
    static ArtifactId standInFor(const ArtifactId& real);
    /// Without that suffix.
    static ArtifactId knownAs(const ArtifactId& id);
    bool isStandIn() const { return id != knownAs(id); }
    /// Whether it may be half written.
    bool wasCutShort(const TaskRecord& maker) const
    {
        return !isFinished && (wasInterrupted || maker.state != TaskState::Succeeded);
    }
    /// Whether it has reached a state that nothing but deletion follows.
    bool isClosed() const;

    /// With the columns that only searches read, and without the finding of a pause.
    Row toSearchableRow() const;
    void completeFromRow();
};
DESCRIBE(ArtifactRecord, id, tenant, task, name, digest, size, state, inspection, checkedVersion, created,
         expires, revoked, released, original, report, isPaused, heldBy, supersedes, policy, policyVersion,
         requester, isFinished, askedEffect, wasInterrupted, checkedSecrets, title, action)
KEY(ArtifactRecord::digest, "sha256")
KEY(ArtifactRecord::isPaused, "paused")
KEY(ArtifactRecord::isFinished, "handed_in")
KEY(ArtifactRecord::wasInterrupted, "interrupted")

struct DeliveryRecord {
    DeliveryId id;
    QString tenant;
    ArtifactId artifact; ///< For a set, its first file.
    Digest digest; ///< For a set, its manifest's.
    QString effect;
    QString destination;
    DeliveryState state = DeliveryState::Waiting;
    QString detail; ///< Why it is in that state, in a sentence.
    Time due; ///< When its hold ends, once it has all its approvals.
    Time created;
    qint64 policyVersion = 0; ///< The one that it was approved under.
    bool isUnsent = false; ///< It failed before anything left, so it can be tried again.
    bool wasNameTaken = false; ///< It failed because the receiver has another file at its address.
    std::vector<SetFile> files; ///< Only for a set.
    std::optional<ReceiverReply> reply;
    QMap<QString, QString> replyFields; ///< Those that its read-back names.

    bool isSet() const { return !files.empty(); }
    /// The ids of its file, or of all of its set's.
    QStringList artifacts() const;
    /// Whether those are exactly its files.
    bool isOf(const std::vector<ArtifactRecord>& those) const;
    /// An event's details, with its ids and digests added.
    QJsonObject describedIn(QJsonObject details) const;
    /// Whether the bytes have left, or may have.
    bool hasLeft() const;
    /// Whether it makes its artifact an approved one.
    bool carriesApproval() const { return hasLeft() || (state == DeliveryState::Waiting && due != Time()); }
};
DESCRIBE(DeliveryRecord, id, tenant, artifact, digest, effect, destination, state, detail, due, created,
         policyVersion, isUnsent, wasNameTaken, files, reply, replyFields)
KEY(DeliveryRecord::digest, "sha256")
KEY(DeliveryRecord::isUnsent, "unsent")
KEY(DeliveryRecord::wasNameTaken, "name_taken")

/// The kill switch, for one policy, one tenant or everything.
struct PauseRecord {
    QString tenant; ///< Empty for everything.
    QString policy; ///< Empty for all of the tenant's.
    QString person;
    QString reason;
    Time created;

    QString id() const { return tenant + '/' + policy; }
    bool covers(const QString& otherTenant, const QString& otherPolicy) const;
};
DESCRIBE(PauseRecord, tenant, policy, person, reason, created)

struct SecretRecord {
    QString tenant;
    QString name;
    QByteArray sealed;
    Time created;

    QString id() const { return tenant + '/' + name; }
};
DESCRIBE(SecretRecord, tenant, name, sealed, created)

/// One tool of another server, as it was accepted. The first definition to be seen is.
struct ToolRecord {
    QString id; ///< From its tenant, its server, the secret that it is reached with and its name.
    QString tenant;
    ToolDefinition accepted;
    std::optional<ToolDefinition> changed; ///< What the server says instead, for as long as it does.
    Time noticed;
};
DESCRIBE(ToolRecord, id, tenant, accepted, changed, noticed)

struct DecisionRecord {
    QString id;
    QString tenant;
    Action action = Action::Approve;
    QString signer;
    QString reason;
    ArtifactId artifact;
    DeliveryId delivery;
    QString envelope;
    QString document; ///< What was signed, where that is a change. For a return, its comments.
    Time created;
};
DESCRIBE(DecisionRecord, id, tenant, action, signer, reason, artifact, delivery, envelope, document, created)

} // namespace countersign
