#include "executor/Verdict.h"

#include "decision/Envelope.h"
#include "executor/Views.h"

namespace countersign {

Result<Verdict> Verdict::of(const Request& request, Action action)
{
    const Decision decision = TRY(Decision::verify(request.ledger(), request.body, {action}));
    const Statement& statement = decision.statement();
    TRY(findArtifact(request.ledger(), request.caller, statement.binding.artifact));
    const ArtifactCase subject
        = TRY(findArtifact(request.ledger(), decision.signer(), statement.binding.artifact));
    if (subject.sight != Sight::Reviewer)
        return fail(ErrorCode::RoleMissing, statement.signer + " is not among this file's reviewers.");
    TRY(decision.checkUnspent(request.ledger()));
    TRY(checkInDate(statement, request.ledger().now()));
    TRY(decision.checkSubject(subject.artifact));
    if (statement.reason.trimmed().isEmpty())
        return fail(ErrorCode::Usage, "Give a reason.");
    return Verdict{decision, subject};
}

Reply Verdict::commit(const Request& request, const QString& event) const
{
    Ledger& ledger = request.ledger();
    const DecisionRecord record = decision.record(ledger.now());
    ledger.commit(decision.event(event), [&](Store::Writer& writer) {
        writer.put(subject.artifact);
        writer.add(record);
    });
    request.executor.dispatcher.reviewUnsent();
    request.executor.checker.checkPending();
    return view::artifact(ledger, TRY(findArtifact(ledger, request.caller, record.artifact)),
                          view::Detail::Full);
}

Result<> checkReleasable(const Principal& person, const ArtifactCase& subject)
{
    const ArtifactRecord& artifact = subject.artifact;
    const Dossier& dossier = subject.dossier;
    TRY(requireRole(person, Role::Security, artifact.tenant));
    TRY(dossier.unpaused);
    if (artifact.state != ArtifactState::Quarantined)
        return fail(ErrorCode::ArtifactState, "This file is not quarantined.");
    if (artifact.wasCutShort(dossier.task))
        return fail(ErrorCode::ArtifactState,
                    "This file may be half written, so it is never released. Run the task again.");
    const ArtifactRule* frozen = dossier.contract.terms().ruleForFile(artifact.name);
    const ArtifactRule* current = dossier.current.ruleForFile(artifact.name);
    const bool mayReleaseOwn
        = frozen && current && frozen->requesterMayRelease && current->requesterMayRelease;
    if (person.name == dossier.task.requester && !mayReleaseOwn)
        return fail(ErrorCode::ApprovalOwnRequest, "This file is your own, so someone else must release it.");
    return {};
}

} // namespace countersign
