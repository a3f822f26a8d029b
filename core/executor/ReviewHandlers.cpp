#include "base/Json.h"
#include "executor/ChangeSets.h"
#include "executor/Handlers.h"
#include "executor/Verdict.h"
#include "executor/Views.h"

namespace countersign::handle {
namespace {

Result<QString> offeredDestination(const Request& request, const ArtifactCase& subject,
                                   const EffectRule& effect)
{
    TRY(checkApprovable(request.caller, subject, effect));
    return request.executor.dispatcher.nextDestination(request.caller, subject.artifact, effect);
}

/// An analyst's queue holds whatever they have not signed yet. Security staff have only what is quarantined.
bool waitsOnCaller(const Request& request, const ArtifactCase& subject)
{
    if (subject.sight != Sight::Reviewer)
        return false;
    if (!request.caller.holds(Role::Analyst, subject.artifact.tenant))
        return subject.artifact.state == ArtifactState::Quarantined;
    qint64 signedByCaller = 0;
    for (const DeliveryRecord& delivery : request.store().deliveriesOf(subject.artifact.id)) {
        if (delivery.state == DeliveryState::Waiting)
            signedByCaller
                += std::ranges::count(request.executor.dispatcher.approvalsOf(delivery), request.caller.name,
                                      [](const VerifiedApproval& a) { return a.statement().signer; });
    }
    return signedByCaller == 0 || signedByCaller < std::ssize(effectsFor(subject));
}

/// A cell chooses the words of its progress, so only reviewers get them.
QJsonObject withProgress(const Request& request, const ArtifactCase& subject)
{
    QJsonObject json = view::artifact(request.ledger(), subject, view::Detail::Full);
    if (subject.artifact.state == ArtifactState::Checking && subject.sight == Sight::Reviewer)
        json["progress"] = request.executor.checker.progressOf(subject.artifact.id).toJson();
    return json;
}

/// What was decided when the same bytes came before, as far as the caller may know.
QJsonArray decisionsOnSameBytes(const Request& request, const ArtifactRecord& artifact)
{
    constexpr qint64 kMaxTwins = 20;
    QJsonArray decisions;
    for (const ArtifactRecord& twin :
         request.store().artifactsWithDigest(artifact.tenant, artifact.digest, kMaxTwins)) {
        if (twin.id == artifact.id)
            continue;
        const ArtifactCase seen = caseOf(request.ledger(), request.caller, twin);
        if (seen.sight != Sight::Reviewer)
            continue;
        for (const QJsonValue decision : view::decisions(request.ledger(), seen))
            decisions.append(decision);
    }
    return decisions;
}

} // namespace

Reply listQueue(const Request& request)
{
    return listPage(
        request,
        [&](const Cursor& after, qint64 count) {
            return request.store().openArtifacts(request.caller.tenants(), after, count);
        },
        [&](const ArtifactRecord& artifact) -> Reply {
            const ArtifactCase subject = caseOf(request.ledger(), request.caller, artifact);
            if (!waitsOnCaller(request, subject))
                return noSuch("artifact", artifact.id);
            return view::artifact(request.ledger(), subject, view::Detail::Brief);
        });
}

Reply getArtifact(const Request& request)
{
    return withProgress(request, TRY(findArtifact(request.ledger(), request.caller, request.text("id"))));
}

Reply stopCheck(const Request& request)
{
    const ArtifactCase subject = TRY(findArtifact(request.ledger(), request.caller, request.text("id")));
    TRY(checkIsReviewer(subject));
    if (subject.artifact.state != ArtifactState::Checking)
        return fail(ErrorCode::ArtifactState, "This file is not being checked.");
    request.executor.checker.abandon(subject.artifact, request.caller.name);
    return getArtifact(request);
}

Reply getReview(const Request& request)
{
    const ArtifactCase subject = TRY(findArtifact(request.ledger(), request.caller, request.text("id")));
    TRY(checkIsReviewer(subject));
    QJsonArray offers;
    for (const EffectRule& effect : effectsFor(subject)) {
        QJsonObject offer{{"effect", effect.name},
                          {"approvals", effect.approvals},
                          {"max_validity_ms", qint64{effect.maxValidity.count()}},
                          {"hold_ms", qint64{effect.hold.count()}}};
        if (const auto destination = offeredDestination(request, subject, effect))
            offer["destination"] = *destination;
        else
            offer["refusal"] = destination.error().toJson();
        offers.append(offer);
    }
    QJsonArray changeSets;
    for (const ArtifactRule& rule : changeSetsFor(subject)) {
        const ChangeRule changes = referenced(rule.changes);
        QStringList columns;
        for (const ChangedColumn& column : changes.columns)
            columns.append(column.name);
        changeSets.append(
            QJsonObject{{"name", rule.name},
                        {"table", changes.table},
                        {"sheet", tableToPickFrom(subject.artifact.inspection, changes).value_or(-1)},
                        {"columns", toJsonArray(columns)}});
    }
    const auto refusal
        = [](const Result<>& allowed) { return allowed ? QJsonValue() : allowed.error().toJson(); };
    return QJsonObject{{"release_refusal", refusal(checkReleasable(request.caller, subject))},
                       {"change_sets", changeSets},
                       {"proposal_refusal", refusal(checkProposable(request.caller, subject))},
                       {"copy_refusal", refusal(checkCopyable(subject))},
                       {"same_bytes", decisionsOnSameBytes(request, subject.artifact)},
                       {"artifact", withProgress(request, subject)},
                       {"policy_digest", subject.dossier.currentVersion.digest().hex()},
                       {"epoch", subject.dossier.currentVersion.epoch},
                       {"offers", offers}};
}

// Saying no is always safe, so unlike an approval these two outlive a change of policy or findings.

Reply reject(const Request& request)
{
    Verdict verdict = TRY(Verdict::of(request, Action::Reject));
    ArtifactRecord& artifact = verdict.subject.artifact;
    if (artifact.state != ArtifactState::Quarantined)
        TRY(requireRole(verdict.decision.signer(), Role::Analyst, artifact.tenant));
    if (artifact.state == ArtifactState::Rejected || artifact.state == ArtifactState::Deleted)
        return fail(ErrorCode::ArtifactState,
                    QString("This file was %1 already.").arg(nameOf(artifact.state)));
    if (std::ranges::any_of(request.store().deliveriesOf(artifact.id), &DeliveryRecord::hasLeft))
        return fail(ErrorCode::ArtifactState, "This file has been sent, so it is too late to reject it.");
    artifact.state = ArtifactState::Rejected;
    return verdict.commit(request, "artifact.rejected");
}

Reply revoke(const Request& request)
{
    Verdict verdict = TRY(Verdict::of(request, Action::Revoke));
    ArtifactRecord& artifact = verdict.subject.artifact;
    TRY(requireRole(verdict.decision.signer(), Role::Analyst, artifact.tenant));
    artifact.revoked = request.ledger().now();
    // An approver's clock may run a little ahead of this one.
    for (const DeliveryRecord& delivery : request.store().deliveriesOf(artifact.id)) {
        for (const VerifiedApproval& approval : request.executor.dispatcher.approvalsOf(delivery))
            artifact.revoked = std::max(artifact.revoked, approval.statement().issued);
    }
    return verdict.commit(request, "artifact.revoked");
}

} // namespace countersign::handle
