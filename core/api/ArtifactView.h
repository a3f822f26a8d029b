#pragma once

#include "api/Request.h"
#include "base/ReceiverReply.h"
#include "decision/Statement.h"
#include "findings/Inspection.h"
#include "policy/Policy.h"

namespace countersign {

// Records as one caller may see them. These are also what the command line prints with --json.

/// A request that a file's task made.
struct SourceView {
    QString url;
    qint64 status = 0;
    Nullable<Digest> sha256;
    Time time;
    StepState state = StepState::Done;
};
DESCRIBE(SourceView, url, status, sha256, time, state)

/// In JSON its table and row count from 1, as people and commands count them. What is signed counts from 0.
struct CommentView : RowComment {
    QJsonObject toJson() const { return RowComment{table + 1, row + 1, where, text}.toJson(); }
    static CommentView fromJson(const QJsonObject& json)
    {
        const RowComment told = RowComment::fromJson(json);
        return {
            {std::max<qint64>(told.table, 1) - 1, std::max<qint64>(told.row, 1) - 1, told.where, told.text}};
    }
    bool operator==(const CommentView&) const = default;
};

struct DecisionView {
    Action action = Action::Approve;
    QString signer;
    Time time;
    QString reason;
    std::vector<CommentView> comments;

    bool operator==(const DecisionView&) const = default;
};
DESCRIBE(DecisionView, action, signer, time, reason, comments)

struct DeliveryView {
    DeliveryId id;
    // For a set: its first file, its folder's name and its manifest's digest.
    ArtifactId artifact;
    QString name;
    Digest sha256;
    QString effect;
    QString destination;
    DeliveryState state = DeliveryState::Waiting;
    QString detail;
    bool unsent = false;
    QStringList approvers;
    Nullable<Time> due; ///< When its hold ends, once it has all its approvals.
    Time created;
    std::optional<QString> seen; ///< What reconciling it has just found.
    std::optional<std::vector<SetFile>> files; ///< Only for a set.
    std::optional<QString> title; ///< Its task's.
    std::optional<ReceiverReply> reply;

    bool isSet() const { return files.has_value(); }
    /// The ids of its file, or of all of its set's.
    QStringList artifacts() const { return artifactsIn(orEmpty(files), artifact); }
    bool isUnderWay() const { return state == DeliveryState::Waiting || state == DeliveryState::Sending; }
    bool isHeld() const { return state == DeliveryState::Waiting && due; }
    bool operator==(const DeliveryView&) const = default;
};
DESCRIBE(DeliveryView, id, artifact, name, sha256, effect, destination, state, detail, unsent, approvers, due,
         created, seen, files, title, reply)

struct CopyView {
    ArtifactId id;
    ArtifactState state = ArtifactState::Checking;
};
DESCRIBE(CopyView, id, state)

/// An earlier file that a task was given.
struct AncestorView {
    QString input;
    ArtifactId artifact;
    QString name;
    Classification classification = Classification::Internal;
};
DESCRIBE(AncestorView, input, artifact, name, classification)

/// Only for those who may see a file's content.
struct ContentView {
    std::optional<QString> savedAs;
    std::optional<std::vector<Table>> tables;
    std::optional<qint64> lineCount;
    std::optional<bool> isSource;
    std::optional<qint64> pageCount;
    std::optional<std::vector<Member>> members;
    std::optional<QStringList> notes;
    std::optional<std::vector<ProvenField>> provenFields;
};
DESCRIBE(ContentView, savedAs, tables, lineCount, isSource, pageCount, members, notes, provenFields)

struct ArtifactView : ContentView {
    ArtifactId id;
    TaskId task;
    QString tenant;
    QString policy;
    QString requester;
    QString name;
    Digest sha256;
    qint64 size = 0;
    QString mediaType;
    Classification classification = Classification::Internal;
    Time created;
    Time expires;
    bool submitted = false;
    bool session = false;
    ArtifactState state = ArtifactState::Checking;
    Findings findings;
    std::vector<DeliveryView> deliveries;
    QList<SourceView> sources; ///< As many as fit.
    qint64 sourceCount = 0;

    // Each only where it applies.
    std::optional<ArtifactId> original; ///< The file that this is a clean copy of.
    std::optional<ArtifactId> report; ///< The file that this change set was proposed from.
    std::optional<ArtifactId> supersedes;
    std::optional<ArtifactId> supersededBy;
    std::optional<QString> askedEffect; ///< Where its requester asked for it to go. That binds nobody.
    std::optional<bool> action; ///< It is a mail, a form or a call, and so is never part of a set.
    std::optional<bool> paused; ///< Only a pause has quarantined it.
    std::optional<QString> heldBy;
    std::optional<Progress> progress;
    std::optional<ProofCounts> proof;
    std::optional<QString> title; ///< Its task's.
    std::optional<QString> warning; ///< About the decision that has just been made.

    std::optional<bool> rehearsal; ///< This is the file that was made from made-up data. Only its decisions
                                   ///< are the real one's.

    // Only in a reviewer's queue.
    std::optional<bool> mayApprove;
    std::optional<bool> mayRelease;
    std::optional<bool> goesNowhere;
    std::optional<QStringList> signedBy;
    std::optional<qint64> approvalsLacking;
    std::optional<Time> approvalExpires;

    // Left out of lists.
    std::optional<std::vector<DecisionView>> decisions;
    std::optional<QStringList> differences; ///< Of a real run from its rehearsal, in sentences.
    std::optional<std::vector<AncestorView>> lineage;
    std::optional<bool> compares;
    std::optional<QString> purpose;
    std::optional<qint64> policyVersion;
    std::optional<Shares> shares;
    std::optional<QStringList> checks;
    std::optional<std::vector<CopyView>> cleanCopies;

    void showContentOf(const Inspection& inspection);
    /// As much of it as this caller was given.
    Inspection inspection() const;
};
DESCRIBE_DERIVED(ArtifactView, ContentView, id, task, tenant, policy, requester, name, sha256, size,
                 mediaType, classification, created, expires, submitted, session, state, findings, deliveries,
                 sources, sourceCount, original, report, supersedes, supersededBy, askedEffect, action,
                 paused, heldBy, progress, proof, title, warning, rehearsal, differences, lineage, mayApprove,
                 mayRelease, goesNowhere, signedBy, approvalsLacking, approvalExpires, decisions, compares,
                 purpose, policyVersion, shares, checks, cleanCopies)

} // namespace countersign
