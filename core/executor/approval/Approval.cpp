#include "executor/approval/Approval.h"

#include "base/Units.h"
#include "decision/Envelope.h"
#include "executor/approval/Actions.h"
#include "executor/approval/Addressing.h"
#include "executor/workflow/Settling.h"

namespace countersign {
namespace {

/// Nothing, if the two leave nobody who may approve.
std::optional<EffectRule> stricterOf(EffectRule effect, const EffectRule& other)
{
    effect.approvals = std::max(effect.approvals, other.approvals);
    effect.requesterMayApprove = effect.requesterMayApprove && other.requesterMayApprove;
    effect.maxValidity = std::min(effect.maxValidity, other.maxValidity);
    effect.hold = std::max(effect.hold, other.hold);
    effect.needsPresence = effect.needsPresence || other.needsPresence;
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
                    QString("The policy does not send this file to \"%1\".").arg(name));
    return *effect;
}

Result<> checkAwaitsDecision(const ArtifactCase& subject)
{
    TRY(subject.context.unpaused);
    switch (subject.artifact.state) {
    case ArtifactState::Quarantined:
        return fail(ErrorCode::ArtifactQuarantined, "This file is quarantined, so it cannot be approved.");
    case ArtifactState::Checking:
        // One that is only being searched for a newer secret keeps its approvals, and is not sent meanwhile.
        if (subject.artifact.checkedVersion == subject.context.currentVersion.version)
            break;
        return fail(ErrorCode::ArtifactState, "This file is still being checked.");
    case ArtifactState::Returned:
    case ArtifactState::Superseded:
    case ArtifactState::Rejected:
    case ArtifactState::Deleted:
        return fail(ErrorCode::ArtifactState,
                    QString("This file was %1.").arg(nameOf(subject.artifact.state)));
    case ArtifactState::Candidate:
    case ArtifactState::Approved:
        break;
    }
    if (subject.artifact.checkedVersion != subject.context.currentVersion.version)
        return fail(ErrorCode::ApprovalPolicyChanged,
                    "This file was settled under an earlier version of its policy. Run the task again.");
    return {};
}

bool isChangeSet(const ArtifactRecord& artifact)
{
    return !artifact.report.isEmpty();
}

/// Only a change set that has been applied can be reversed, and nothing takes that fact back.
bool reverses(const ArtifactRecord& artifact, const ArtifactRecord& origin)
{
    return isChangeSet(artifact) && isChangeSet(origin);
}

/// All that one file of an approval must meet, but for its address. The answer is the effect that it is for.
Result<EffectRule> checkSignedFile(const CachedStore& store, const Decision& decision,
                                   const ArtifactCase& subject)
{
    const Statement& statement = decision.statement();
    const ArtifactRecord& artifact = subject.artifact;
    TRY(decision.checkSubject(artifact));

    if (statement.issued <= artifact.revoked)
        return fail(ErrorCode::ApprovalRevoked, "This approval was revoked.");
    TRY(checkInDate(statement, store.now()));

    TRY(subject.context.unpaused);
    TRY(decision.checkPolicy(subject.context.currentVersion));

    TRY(checkAwaitsDecision(subject));
    TRY(checkOriginStands(store, artifact));
    TRY(checkActionStands(store, subject));
    TRY(decision.checkFindings(artifact));

    EffectRule effect = TRY(effectNamed(subject, statement.binding.effect));
    TRY(checkApprovable(decision.signer(), subject, effect));
    if (effect.needsPresence)
        TRY(decision.checkTouched());
    if (statement.expires - statement.issued > effect.maxValidity)
        return fail(ErrorCode::ApprovalExpired, QString("The policy lets an approval last for %1 at most.")
                                                    .arg(describeDuration(effect.maxValidity)));
    return effect;
}

} // namespace

VerifiedApproval::VerifiedApproval(const Decision& decision, EffectRule effect,
                                   std::vector<ArtifactRecord> files)
    : m_statement(decision.statement())
    , m_effect(std::move(effect))
    , m_files(std::move(files))
    , m_keyFingerprint(decision.signer().credential)
{
    if (const std::optional<SecurityKey>& key = decision.signer().securityKey; key && m_effect.needsPresence)
        m_touchedKey = key->fingerprint();
}

Result<VerifiedApproval> VerifiedApproval::check(const CachedStore& store, const Decision& decision)
{
    const Statement& statement = decision.statement();
    TRY(decision.checkSignerHeld(Role::Analyst));
    std::vector<ArtifactRecord> files;
    EffectRule effect; // The same for each file, since they share a task.
    for (const Decision& file : decision.byFile()) {
        const ArtifactCase subject
            = TRY(findArtifact(store, decision.signer(), file.statement().binding.artifact));
        effect = TRY(checkSignedFile(store, file, subject).map_error([&](const Error& error) {
            return statement.isForSet() ? aboutFile(file.statement().subjectName, error) : error;
        }));
        files.push_back(subject.artifact);
    }
    if (statement.isForSet())
        TRY(checkMakeSet(files));
    // Whether a path still leads to the place that was signed is for `accept` and the sender, which can
    // wait.
    const QString& destination = statement.binding.destination;
    if (!TRY(destinationsFor(store.context(files.front().task).current, files, effect, placeIn(destination)))
             .contains(destination))
        return fail(ErrorCode::ApprovalDestination,
                    "The address that was signed is not where the policy sends this file.");
    return VerifiedApproval(decision, effect, std::move(files));
}

Result<> checkMakeSet(const std::vector<ArtifactRecord>& files)
{
    QStringList names;
    for (const ArtifactRecord& file : files) {
        if (file.task != files.front().task)
            return fail(
                ErrorCode::ApprovalPayload,
                "These files come from different tasks. Only one task's files can be approved together.");
        names << file.name;
    }
    return checkSetNames(names);
}

Error aboutFile(const QString& name, const Error& error)
{
    return {error.code, name + ": " + error.message};
}

std::vector<EffectRule> effectsFor(const ArtifactCase& subject)
{
    const Policy& frozen = subject.context.contract.terms();
    const Policy& current = subject.context.current;
    const bool isProposed = isChangeSet(subject.artifact);
    const ActionTerms action = orEmpty(subject.artifact.action);
    const auto takesIt = [&](const Policy& policy, const EffectRule* effect) {
        if (effect
            && ((!action.effect.isEmpty() && action.effect != effect->name)
                || (effect->isConnector() && !effect->tools.writes.contains(action.tool))))
            return false;
        const ArtifactRule* rule = policy.ruleForFile(subject.artifact.name);
        return rule && effect && effect->artifacts.contains(rule->name)
               && rule->changes.has_value() == isProposed
               && rule->changes == frozen.ruleForFile(subject.artifact.name)->changes;
    };
    std::vector<EffectRule> effects;
    for (const EffectRule& effect : current.effects) {
        const EffectRule* original = frozen.effect(effect.name);
        if (!takesIt(frozen, original) || !takesIt(current, &effect))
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
    if (subject.visibility != Visibility::Reviewer
        || (!effect.approvers.isEmpty() && !effect.approvers.contains(person.name)))
        return fail(ErrorCode::RoleMissing,
                    QString("The policy does not let %1 approve for \"%2\".").arg(person.name, effect.name));
    // By name, which outlasts being removed and added again.
    if (person.name == subject.context.task.requester && !effect.requesterMayApprove)
        return fail(ErrorCode::ApprovalOwnRequest,
                    "You asked for this file, so its policy wants another analyst to approve it. An "
                    "administrator can add a person, or let people approve their own requests in the "
                    "policy's destinations.");
    if (effect.needsPresence && !person.securityKey)
        return fail(ErrorCode::ApprovalPresence,
                    QString("The policy asks for a touch of a security key, and %1 has none enrolled.")
                        .arg(person.name));
    return checkSuits(subject.artifact, effect);
}

Result<> checkOriginStands(const Store& store, const ArtifactRecord& artifact)
{
    const QString id = isChangeSet(artifact) ? artifact.report : artifact.original;
    if (id.isEmpty())
        return {};
    const ArtifactRecord origin = referenced(store.artifact(id));
    if (reverses(artifact, origin))
        return {};
    // One that was settled by the sending of a copy has not been disowned.
    const bool hasNewVersion = origin.state == ArtifactState::Superseded && !isSettled(store, origin);
    if (hasNewVersion || (origin.state == ArtifactState::Returned && isChangeSet(artifact)))
        return fail(ErrorCode::ArtifactState,
                    QString("This was made from %1, which has been %2.").arg(id, nameOf(origin.state)));
    return checkOriginStands(store, origin);
}

std::vector<ArtifactRule> changeSetsFor(const ArtifactCase& report)
{
    const Policy& frozen = report.context.contract.terms();
    const ArtifactRule* declared = frozen.ruleForFile(report.artifact.name);
    std::vector<ArtifactRule> rules;
    for (const ArtifactRule& rule : frozen.artifacts) {
        const ArtifactRule* now = report.context.current.ruleForFile(rule.file);
        if (declared && rule.changes && rule.changes->report == declared->name && now
            && now->changes == rule.changes)
            rules.push_back(rule);
    }
    return rules;
}

Result<> checkProposable(const Principal& person, const ArtifactCase& report)
{
    TRY(checkIsReviewer(report));
    TRY(requireRole(person, Role::Analyst, report.artifact.tenant));
    if (changeSetsFor(report).empty())
        return fail(ErrorCode::TaskNotPermitted,
                    "The policy this file was made under declares no change set for it.");
    return checkAwaitsDecision(report);
}

} // namespace countersign
