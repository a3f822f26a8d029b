#include "executor/Handlers.h"
#include "executor/Verdict.h"
#include "executor/Views.h"

namespace countersign::handle {
namespace {

/// A decision by security staff on a file that is quarantined now.
Result<Verdict> verdictOnQuarantined(const Request& request, Action action)
{
    Verdict verdict = TRY(Verdict::of(request, action));
    TRY(requireRole(verdict.decision.signer(), Role::Security, verdict.subject.artifact.tenant));
    if (const ArtifactState state = verdict.subject.artifact.state; state != ArtifactState::Quarantined)
        return fail(ErrorCode::ArtifactState,
                    QString("This file is %1, not quarantined.").arg(nameOf(state)));
    return verdict;
}

} // namespace

Reply listQuarantine(const Request& request)
{
    return listPage(
        request,
        [&](const Cursor& after, qint64 count) {
            return request.store().quarantinedArtifacts(request.caller.tenants(), after, count);
        },
        [&](const ArtifactRecord& artifact) -> Reply {
            const ArtifactCase subject = caseOf(request.ledger(), request.caller, artifact);
            if (subject.sight != Sight::Reviewer)
                return noSuch("artifact", artifact.id);
            return view::artifact(request.ledger(), subject, view::Detail::Brief);
        });
}

Reply release(const Request& request)
{
    Verdict verdict = TRY(verdictOnQuarantined(request, Action::Release));
    const Statement& statement = verdict.decision.statement();
    const PolicyRecord& policy = verdict.subject.dossier.currentVersion;
    ArtifactRecord& artifact = verdict.subject.artifact;
    TRY(verdict.decision.checkSignerHeld(Role::Security));
    TRY(verdict.decision.checkFindings(artifact));
    TRY(verdict.decision.checkPolicy(policy));
    TRY(checkReleasable(verdict.decision.signer(), verdict.subject));

    // A quarantined file is not checked again when its policy changes, so that happens now.
    artifact.released = statement.binding.findings;
    artifact.state
        = artifact.checkedVersion == policy.version ? ArtifactState::Candidate : ArtifactState::Checking;
    return verdict.commit(request, "artifact.released");
}

Reply deleteArtifact(const Request& request)
{
    Verdict verdict = TRY(verdictOnQuarantined(request, Action::Delete));
    ArtifactRecord& artifact = verdict.subject.artifact;
    artifact.state = ArtifactState::Deleted;
    artifact.inspection = {.mediaType = artifact.inspection.mediaType,
                           .checks = artifact.inspection.checks,
                           .findings = artifact.inspection.findings};
    for (Finding& finding : artifact.inspection.findings)
        finding.excerpt.clear();
    Reply reply = verdict.commit(request, "artifact.deleted");
    request.executor.runner.purgeDeleted();
    return reply;
}

} // namespace countersign::handle
