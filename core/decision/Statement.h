#pragma once

#include "base/Digest.h"
#include "base/Enum.h"
#include "base/FileSet.h"
#include "base/Time.h"

#include <QJsonObject>

#include <array>

namespace countersign {

/// Every decision is signed with its action, so that one can never stand in for another.
enum class Action : std::uint8_t {
    Approve,
    Reject,
    Return,
    Revoke,
    Release,
    Delete,
    Hold,
    Unhold,
    MarkArrived,
    MarkLost,
    ApplyPolicy,
    AddTenant,
    SetTenant,
    AddPerson,
    RemovePerson,
    ReplaceKey,
    AddAgent,
    RemoveAgent,
    ResetClock,
    SetSecret,
    RemoveSecret,
    Pause,
    Resume,
    Backup,
    Invite,
    Uninvite,
    SaveRecoveryKey,
    RenewRecoveryKey,
    SetSecurityKey,
    ProbeServer,
    AcceptTool,
};
constexpr auto namesOf(Action)
{
    return std::array{"approve",
                      "reject",
                      "return",
                      "revoke",
                      "release",
                      "delete",
                      "hold",
                      "unhold",
                      "mark.arrived",
                      "mark.lost",
                      "policy.apply",
                      "tenant.add",
                      "tenant.set",
                      "person.add",
                      "person.remove",
                      "person.key",
                      "agent.add",
                      "agent.remove",
                      "clock.reset",
                      "secret.set",
                      "secret.remove",
                      "pause",
                      "resume",
                      "backup",
                      "invitation.add",
                      "invitation.withdraw",
                      "recovery.saved",
                      "recovery.renew",
                      "person.security_key",
                      "connector.probe",
                      "connector.accept"};
}

/// Whether the subject is an artifact, rather than a document that describes a change.
constexpr bool concernsArtifact(Action action)
{
    return action <= Action::MarkLost;
}

/// Whether someone who has a security key must touch it for this. Each is a way round `presence` otherwise.
constexpr bool needsTouchIfAble(Action action)
{
    return action == Action::ApplyPolicy || action == Action::AddPerson || action == Action::ReplaceKey
           || action == Action::Invite || action == Action::SetSecurityKey;
}

/// An artifact as it stood when the signer saw it.
struct ArtifactBinding {
    QString task;
    QString artifact;
    qint64 size = 0;
    QString mediaType;
    Digest findings;
    Digest policy;
    QString epoch;
    QString effect; ///< Empty where the action sends nothing, as is the destination.
    QString destination;

    bool operator==(const ArtifactBinding&) const = default;
};

/// A further file of a set. It goes where the first does, so its binding has no effect or destination.
struct FurtherSubject {
    QString name;
    Digest digest;
    ArtifactBinding binding;

    bool operator==(const FurtherSubject&) const = default;
};

/// What a reviewer says of one row of a file that they return.
struct RowComment {
    static constexpr qsizetype kMaxCount = 40;
    static constexpr qsizetype kMaxChars = 300;

    qint64 table = 0; ///< From 0, as in a finding.
    qint64 row = 0; ///< Likewise, under the header.
    QString where; ///< The same for people, as in "sheet 2, row 14".
    QString text;

    QJsonObject toJson() const { return {{"table", table}, {"row", row}, {"where", where}, {"text", text}}; }
    static RowComment fromJson(const QJsonObject& json)
    {
        return {json["table"].toInteger(), json["row"].toInteger(), json["where"].toString(),
                json["text"].toString()};
    }
    bool operator==(const RowComment&) const = default;
};

/// The in-toto Statement that a person signs.
struct Statement {
    QString subjectName;
    Digest subjectDigest;

    QString id;
    Action action = Action::Approve;
    QString executor;
    QString tenant;
    QString signer;
    QString reason;
    Time issued;
    Time expires;
    ArtifactBinding binding; ///< Signed only if the action concerns an artifact.
    std::vector<RowComment> comments; ///< Only in a return.
    std::vector<FurtherSubject> further; ///< Only in an approval of a set, which has version 2's predicate.

    bool isForSet() const { return !further.empty(); }
    /// What it says of each file, as if that had been signed alone.
    std::vector<Statement> byFile() const;
    /// Empty unless it is for a set.
    std::vector<SetFile> setFiles() const;
    /// Its subject's, or that of its set's manifest.
    Digest digest() const;

    QByteArray serialize() const;

    /// Refuses unknown, missing, repeated and wrongly typed fields.
    static Result<Statement> parse(const QByteArray& bytes);

    bool operator==(const Statement&) const = default;
};

} // namespace countersign
