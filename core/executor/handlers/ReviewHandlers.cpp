#include "base/Units.h"
#include "executor/access/Views.h"
#include "executor/approval/ChangeSets.h"
#include "executor/approval/Offers.h"
#include "executor/approval/Verdict.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/Versions.h"

namespace countersign::handle {
namespace {

/// A cell chooses the words of its progress, so only reviewers get them.
ArtifactView withProgress(const Request& request, const ArtifactCase& subject)
{
    ArtifactView shown = view::artifact(request.store(), subject, view::Detail::Full);
    if (subject.artifact.state == ArtifactState::Checking && subject.visibility == Visibility::Reviewer)
        shown.progress = request.executor.checker.progressOf(subject.artifact.id);
    return shown;
}

/// What was decided when the same bytes came before, as far as the caller may know.
std::vector<DecisionView> decisionsOnSameBytes(const Request& request, const ArtifactRecord& artifact)
{
    constexpr qint64 kMaxTwins = 20;
    std::vector<DecisionView> decisions;
    for (const ArtifactRecord& twin :
         request.store().decidedTwins(artifact.tenant, artifact.digest, kMaxTwins)) {
        if (twin.id == artifact.id)
            continue;
        const ArtifactCase seen = caseOf(request.store(), request.caller, twin);
        if (seen.visibility != Visibility::Reviewer)
            continue;
        std::ranges::move(view::decisions(request.store(), seen), std::back_inserter(decisions));
    }
    return decisions;
}

/// What it can be compared with.
std::vector<EarlierFile> earlierFiles(const Request& request, const ArtifactCase& subject)
{
    std::vector<EarlierFile> files;
    for (const ArtifactCase& earlier : earlierVersionsOf(request.store(), request.caller, subject)) {
        const ArtifactRecord& file = earlier.artifact;
        QStringList tables;
        std::ranges::transform(file.inspection.tables, std::back_inserter(tables), &Table::name);
        files.push_back({file.id, file.name, file.created, file.digest, tables,
                         view::decisions(request.store(), earlier)});
    }
    return files;
}

Result<> checkNotSent(const Store& store, const ArtifactRecord& artifact)
{
    if (std::ranges::any_of(store.deliveriesOf(artifact.id), &DeliveryRecord::hasLeft))
        return fail(ErrorCode::ArtifactState, "This file has been sent, so it is too late for that.");
    return {};
}

Result<> checkReturnable(const Store& store, const Principal& person, const ArtifactCase& subject)
{
    if (subject.artifact.state != ArtifactState::Quarantined
        || !person.holds(Role::Security, subject.artifact.tenant))
        TRY(requireRole(person, Role::Analyst, subject.artifact.tenant));
    if (subject.artifact.isClosed())
        return fail(ErrorCode::ArtifactState,
                    QString("This file was %1 already.").arg(nameOf(subject.artifact.state)));
    if (subject.artifact.state == ArtifactState::Checking)
        return fail(ErrorCode::ArtifactState, "This file is still being checked.");
    if (!subject.artifact.report.isEmpty())
        return fail(ErrorCode::ArtifactState,
                    "A change set has no new versions. Reject it, and propose another.");
    return checkNotSent(store, subject.artifact);
}

Result<> checkComments(const std::vector<RowComment>& comments, const Inspection& inspection)
{
    if (std::ssize(comments) > RowComment::kMaxCount)
        return fail(ErrorCode::Usage,
                    QString("A return can have %1 at most.").arg(counted(RowComment::kMaxCount, "comment")));
    for (const RowComment& comment : comments) {
        if (comment.table < 0 || comment.table >= std::ssize(inspection.tables) || comment.row < 0
            || comment.row >= inspection.tables[comment.table].rowCount)
            return fail(ErrorCode::Usage, QString("The file has no %1.").arg(comment.where.left(80)));
        if (comment.text.trimmed().isEmpty()
            || std::max(comment.text.size(), comment.where.size()) > RowComment::kMaxChars)
            return fail(ErrorCode::Usage,
                        QString("A comment takes from 1 to %1 characters.").arg(RowComment::kMaxChars));
    }
    return {};
}

Result<ReviewView> reviewWith(const ArtifactId& id, const Request& request, const FoundPlaces& places)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, id));
    TRY(checkIsReviewer(subject));
    const auto refusal
        = [](const auto& allowed) { return allowed ? std::nullopt : std::optional(allowed.error()); };
    ReviewView review{.artifact = withProgress(request, subject),
                      .policy = subject.context.currentVersion.digest(),
                      .epoch = subject.context.currentVersion.epoch,
                      .offers = offersFor(request, {subject}, places),
                      .decisionsOnSameBytes = decisionsOnSameBytes(request, subject.artifact),
                      .earlierVersions = earlierFiles(request, subject),
                      .releaseRefusal = refusal(checkReleasable(request.caller, subject)),
                      .copyRefusal = refusal(checkCopyable(subject)),
                      .proposalRefusal = refusal(checkProposable(request.caller, subject)),
                      .returnRefusal = refusal(checkReturnable(request.store(), request.caller, subject))};
    for (const ArtifactRule& rule : changeSetsFor(subject)) {
        const ChangeRule changes = referenced(rule.changes);
        QStringList columns;
        std::ranges::transform(changes.columns, std::back_inserter(columns), &ChangedColumn::name);
        review.changeSets.push_back({rule.name, changes.table, columns,
                                     tableToPickFrom(subject.artifact.inspection, changes).value_or(-1)});
    }
    return review;
}

} // namespace

Result<ArtifactView> getArtifact(const Request& request, const GetArtifact& asked)
{
    if (const auto awaited = view::awaitedFile(request.store(), request.caller, asked.id))
        return *awaited;
    return withProgress(request, TRY(findArtifact(request.store(), request.caller, asked.id)));
}

Result<ArtifactView> stopCheck(const Request& request, const StopCheck& asked)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, asked.id));
    TRY(checkIsReviewer(subject));
    if (subject.artifact.state != ArtifactState::Checking)
        return fail(ErrorCode::ArtifactState, "This file is not being checked.");
    request.executor.checker.abandon(subject.artifact, request.caller.name);
    return getArtifact(request, {asked.id});
}

Result<> getReview(const Request& request, const GetReview& asked, const Respond<ReviewView>& respond)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, asked.id));
    // Whoever means to say no is not kept waiting for a destination.
    const auto findPlaces = asked.offers ? placeFinder(request, {subject}) : nullptr;
    if (!findPlaces)
        return reviewWith(asked.id, request, {}).map(respond);
    return request.after(request.executor.lookups, respond, findPlaces,
                         std::bind_front(reviewWith, asked.id));
}

// Saying no is always safe, so unlike an approval these three outlive a change of policy or findings.

Result<ArtifactView> reject(const Request& request, const Decide<Action::Reject>&)
{
    const Verdict verdict = TRY(Verdict::of(request, Action::Reject));
    const ArtifactRecord& artifact = verdict.subject.artifact;
    if (artifact.state != ArtifactState::Quarantined)
        TRY(requireRole(verdict.decision.signer(), Role::Analyst, artifact.tenant));
    if (!transitionOf(ArtifactMove::Reject).startsAt(Stage::of(artifact)))
        return fail(ErrorCode::ArtifactState,
                    QString("This file was %1 already.").arg(nameOf(artifact.state)));
    TRY(checkNotSent(request.store(), artifact));
    return verdict.commit(request, "artifact.rejected", ArtifactMove::Reject);
}

Result<ArtifactView> sendBack(const Request& request, const Decide<Action::Return>&)
{
    const Verdict verdict = TRY(Verdict::of(request, Action::Return));
    TRY(checkReturnable(request.store(), verdict.decision.signer(), verdict.subject));
    TRY(checkComments(verdict.decision.statement().comments, verdict.subject.artifact.inspection));
    return verdict.commit(request, "artifact.returned", ArtifactMove::Return);
}

Result<ArtifactView> revoke(const Request& request, const Decide<Action::Revoke>&)
{
    Verdict verdict = TRY(Verdict::of(request, Action::Revoke));
    ArtifactRecord& artifact = verdict.subject.artifact;
    TRY(requireRole(verdict.decision.signer(), Role::Analyst, artifact.tenant));
    // People's clocks may run a little ahead of this one.
    artifact.revoked
        = std::max({artifact.revoked, request.store().now(), verdict.decision.statement().issued});
    for (const DeliveryRecord& delivery : request.store().deliveriesOf(artifact.id)) {
        for (const VerifiedApproval& approval : request.executor.dispatcher.approvalsOf(delivery))
            artifact.revoked = std::max(artifact.revoked, approval.statement().issued);
    }
    const std::vector<DeliveryRecord> before = request.store().deliveriesOf(artifact.id);
    ArtifactView answer = TRY(verdict.commit(request, "artifact.revoked"));

    QStringList gone;
    bool hasStoppedOne = false;
    for (const DeliveryRecord& was : before) {
        const DeliveryRecord now = referenced(request.store().delivery(was.id));
        hasStoppedOne |= now.state != was.state;
        if (now.hasLeft())
            gone << QString("\"%1\" (%2, %3)").arg(now.effect, now.id, nameOf(now.state));
    }
    if (gone.isEmpty())
        return answer;
    const QString tooLate
        = QString("It is too late for what has gone to %1. Only approvals that were still unspent are void.")
              .arg(gone.join(" and "));
    if (!hasStoppedOne)
        return fail(ErrorCode::ArtifactState, tooLate);
    answer.warning = tooLate;
    return answer;
}

} // namespace countersign::handle
