#include "executor/Approval.h"

#include "base/Units.h"
#include "decision/Envelope.h"

#include <QDir>
#include <QUrl>

namespace countersign {
namespace {

/// Nothing, if the two leave nobody who may approve.
std::optional<EffectRule> stricterOf(EffectRule effect, const EffectRule& other)
{
    effect.approvals = std::max(effect.approvals, other.approvals);
    effect.requesterMayApprove = effect.requesterMayApprove && other.requesterMayApprove;
    effect.maxValidity = std::min(effect.maxValidity, other.maxValidity);
    effect.hold = std::max(effect.hold, other.hold);
    if (other.approvers.isEmpty())
        return effect;
    if (effect.approvers.isEmpty())
        effect.approvers = other.approvers;
    effect.approvers.removeIf([&](const QString& name) { return !other.approvers.contains(name); });
    return effect.approvers.isEmpty() ? std::nullopt : std::optional(effect);
}

Result<EffectRule> effectNamed(const ArtifactCase& subject, const QString& name)
{
    const auto effects = effectsFor(subject);
    const auto effect = std::ranges::find(effects, name, &EffectRule::name);
    if (effect == effects.end())
        return fail(ErrorCode::ApprovalDestination,
                    QString("The policy does not send this artifact to \"%1\".").arg(name));
    return *effect;
}

Result<> checkAwaitsDecision(const ArtifactCase& subject)
{
    switch (subject.artifact.state) {
    case ArtifactState::Quarantined:
        return fail(ErrorCode::ArtifactQuarantined, "This file is quarantined, so it cannot be approved.");
    case ArtifactState::Checking:
        return fail(ErrorCode::ArtifactState, "This file is still being checked.");
    case ArtifactState::Rejected:
    case ArtifactState::Deleted:
        return fail(ErrorCode::ArtifactState,
                    QString("This file was %1.").arg(nameOf(subject.artifact.state)));
    case ArtifactState::Candidate:
    case ArtifactState::Approved:
        break;
    }
    if (subject.artifact.checkedVersion != subject.dossier.currentVersion.version)
        return fail(ErrorCode::ApprovalPolicyChanged,
                    "This file was settled under an earlier version of its policy. Run the task again.");
    return {};
}

} // namespace

VerifiedApproval::VerifiedApproval(Statement statement, EffectRule effect)
    : m_statement(std::move(statement))
    , m_effect(std::move(effect))
{
}

Result<VerifiedApproval> VerifiedApproval::check(const Ledger& ledger, const Decision& decision)
{
    const Statement& statement = decision.statement();
    const ArtifactBinding& signedFor = statement.binding;
    TRY(decision.checkSignerHeld(Role::Analyst));
    const ArtifactCase subject = TRY(findArtifact(ledger, decision.signer(), signedFor.artifact));
    const ArtifactRecord& artifact = subject.artifact;
    TRY(decision.checkSubject(artifact));

    if (statement.issued <= artifact.revoked)
        return fail(ErrorCode::ApprovalRevoked, "This approval was revoked.");
    TRY(checkInDate(statement, ledger.now()));

    TRY(decision.checkPolicy(subject.dossier.currentVersion));

    TRY(checkAwaitsDecision(subject));
    TRY(decision.checkFindings(artifact));

    const EffectRule effect = TRY(effectNamed(subject, signedFor.effect));
    TRY(checkApprovable(decision.signer(), subject, effect));
    if (statement.expires - statement.issued > effect.maxValidity)
        return fail(ErrorCode::ApprovalExpired, QString("The policy lets an approval last for %1 at most.")
                                                    .arg(describeDuration(effect.maxValidity)));
    if (!TRY(destinationsFor(ledger, artifact, effect)).contains(signedFor.destination))
        return fail(ErrorCode::ApprovalDestination,
                    "The address that was signed is not where the policy sends this file.");
    return VerifiedApproval(statement, effect);
}

std::vector<EffectRule> effectsFor(const ArtifactCase& subject)
{
    const Policy& frozen = subject.dossier.contract.terms();
    const Policy& current = subject.dossier.current;
    const auto takesIt = [&](const Policy& policy, const EffectRule* effect) {
        const ArtifactRule* rule = policy.ruleForFile(subject.artifact.name);
        return rule && effect && effect->artifacts.contains(rule->name);
    };
    std::vector<EffectRule> effects;
    for (const EffectRule& effect : current.effects) {
        const EffectRule* original = frozen.effect(effect.name);
        if (!takesIt(current, &effect) || !takesIt(frozen, original))
            continue;
        if (const auto both = stricterOf(effect, *original))
            effects.push_back(*both);
    }
    return effects;
}

Result<> checkApprovable(const Principal& person, const ArtifactCase& subject, const EffectRule& effect)
{
    TRY(checkAwaitsDecision(subject));
    TRY(requireRole(person, Role::Analyst, subject.artifact.tenant));
    if (subject.sight != Sight::Reviewer
        || (!effect.approvers.isEmpty() && !effect.approvers.contains(person.name)))
        return fail(ErrorCode::RoleMissing,
                    QString("The policy does not let %1 approve for \"%2\".").arg(person.name, effect.name));
    // By name, which outlasts being removed and added again.
    if (person.name == subject.dossier.task.requester && !effect.requesterMayApprove)
        return fail(ErrorCode::ApprovalOwnRequest,
                    "You asked for this task, so its policy wants another analyst to approve it. An "
                    "administrator can add one with \"countersign person add\".");
    return {};
}

Result<QStringList> destinationsFor(const Ledger& ledger, const ArtifactRecord& artifact,
                                    const EffectRule& effect)
{
    if (effect.folder.isEmpty())
        return fail(ErrorCode::ApprovalDestination, "This version delivers only to folders.");
    const auto folder
        = grantedPath(ledger.home(), referenced(ledger.store().tenant(artifact.tenant)), effect.folder);
    if (!folder)
        return fail(ErrorCode::ApprovalDestination, folder.error().message);

    const qsizetype dot = artifact.name.contains('.') ? artifact.name.lastIndexOf('.') : artifact.name.size();
    const QString distinctName = QString(artifact.name).insert(dot, '-' + artifact.id.right(8));
    const auto address = [&](const QString& name) {
        return QUrl::fromLocalFile(QDir(*folder).filePath(name)).toString(QUrl::FullyEncoded);
    };
    return QStringList{address(artifact.name), address(distinctName)};
}

} // namespace countersign
