#include "executor/access/Access.h"

#include "executor/rehearsal/StandIns.h"
#include "findings/CleanCopy.h"

namespace countersign {
namespace {

bool admitsReviewer(const Policy& policy, const QString& name)
{
    return policy.reviewers.isEmpty() || policy.reviewers.contains(name);
}

} // namespace

ArtifactCase caseOf(const CachedStore& store, const Principal& viewer, const ArtifactRecord& artifact)
{
    const TaskContext context = store.context(artifact.task);
    return {asItIsKnown(store, artifact), context, visibilityOfArtifacts(viewer, context)};
}

Visibility visibilityOfArtifacts(const Principal& viewer, const TaskContext& context)
{
    const QString& tenant = context.task.tenant;
    const bool admitted = admitsReviewer(context.contract.terms(), viewer.name)
                          && admitsReviewer(context.current, viewer.name);
    const bool isRequester = viewer.id == context.task.requesterId && viewer.tenants().contains(tenant);
    if (context.task.isRehearsal())
        return isRequester ? Visibility::Requester : Visibility::None;
    if (admitted && reviewsUnder(context.current, viewer))
        return Visibility::Reviewer;
    if (isRequester)
        return context.task.isRealRun() ? Visibility::None : Visibility::Requester;
    return admitted && viewer.holds(Role::Support, tenant) ? Visibility::Outline : Visibility::None;
}

Visibility visibilityOfTask(const Principal& viewer, const TaskContext& context)
{
    const QString& tenant = context.task.tenant;
    const bool isKeptFromThem
        = context.task.isRehearsal() || (context.task.isRealRun() && viewer.id == context.task.requesterId);
    const bool oversees
        = !isKeptFromThem && (viewer.holds(Role::Admin, tenant) || viewer.holds(Role::Support, tenant));
    return std::max(visibilityOfArtifacts(viewer, context),
                    oversees ? Visibility::Outline : Visibility::None);
}

bool isShared(Shares wanted, Visibility visibility, const TaskContext& context)
{
    const Shares shares = context.task.isRehearsal() ? Shares::Files : context.shares();
    return visibility == Visibility::Reviewer || (visibility == Visibility::Requester && shares >= wanted);
}

Result<> checkSeesContent(const ArtifactCase& subject)
{
    const ArtifactState state = subject.artifact.state;
    if (!isShared(Shares::Files, subject.visibility, subject.context))
        return fail(ErrorCode::RoleMissing, "Only this file's reviewers may see what is in it.");
    if (state == ArtifactState::Deleted)
        return fail(ErrorCode::ArtifactState, "This file's content was deleted.");
    const bool wasReturnedClean
        = state == ArtifactState::Returned && !isBlocking(subject.artifact.inspection.findings);
    if (subject.visibility == Visibility::Reviewer || subject.artifact.isStandIn()
        || state == ArtifactState::Candidate || state == ArtifactState::Approved || wasReturnedClean)
        return {};
    return fail(state == ArtifactState::Quarantined ? ErrorCode::ArtifactQuarantined
                                                    : ErrorCode::ArtifactState,
                QString("This file is %1, so only its reviewers may see what is in it.").arg(nameOf(state)));
}

Result<> checkSeesContent(const StepCase& subject)
{
    if (!isShared(Shares::Files, subject.visibility, subject.context)
        || (subject.visibility != Visibility::Reviewer && subject.step.state == StepState::Withheld))
        return fail(ErrorCode::RoleMissing, "Only this task's reviewers may see what it fetched.");
    if (!subject.step.hasContent())
        return fail(ErrorCode::NotFound, "Nothing was kept of this step.");
    return {};
}

Result<> checkSeesSteps(const Principal& viewer, const TaskContext& context)
{
    if (visibilityOfTask(viewer, context) == Visibility::Requester
        && !isShared(Shares::Output, Visibility::Requester, context))
        return fail(ErrorCode::RoleMissing, "What this task did is not shared with you.");
    return {};
}

Result<> checkIsReviewer(const ArtifactCase& subject)
{
    if (subject.visibility != Visibility::Reviewer)
        return fail(ErrorCode::RoleMissing, "You are not among this file's reviewers.");
    return {};
}

Result<> checkCopyable(const ArtifactCase& subject)
{
    TRY(checkIsReviewer(subject));
    const ArtifactRecord& artifact = subject.artifact;
    if (artifact.state != ArtifactState::Quarantined && artifact.state != ArtifactState::Candidate)
        return fail(ErrorCode::ArtifactState,
                    QString("This file is %1, so it cannot be copied.").arg(nameOf(artifact.state)));
    if (!canBeCopied(artifact.inspection.mediaType))
        return fail(ErrorCode::InputInvalid, "No copy can be made of a file of this type.");
    return {};
}

Failure noSuch(const QString& kind, const QString& id)
{
    return fail(ErrorCode::NotFound, QString("There is no %1 \"%2\".").arg(kind, id.left(80)));
}

Result<TaskContext> findTask(const CachedStore& store, const Principal& viewer, const TaskId& id)
{
    if (const auto task = store.task(id)) {
        TaskContext context = store.contextOf(*task);
        if (visibilityOfTask(viewer, context) == Visibility::None && context.task.isRehearsal())
            context = store.context(context.task.realRun);
        if (visibilityOfTask(viewer, context) != Visibility::None)
            return context;
    }
    return noSuch("task", id);
}

Result<StepCase> findStep(const CachedStore& store, const Principal& viewer, const StepId& id)
{
    if (const auto step = store.step(id)) {
        if (const auto context = findTask(store, viewer, step->task);
            context && context->task.id == step->task && checkSeesSteps(viewer, *context))
            return StepCase{*step, *context, visibilityOfArtifacts(viewer, *context)};
    }
    return noSuch("step", id);
}

Result<ArtifactCase> findArtifact(const CachedStore& store, const Principal& viewer, const ArtifactId& id)
{
    for (const ArtifactId& each : {id, ArtifactRecord::standInFor(id)}) {
        if (const auto artifact = store.artifact(each)) {
            if (ArtifactCase subject = caseOf(store, viewer, *artifact);
                subject.visibility != Visibility::None)
                return subject;
        }
    }
    return noSuch("file", id);
}

Result<DeliveryCase> findDelivery(const CachedStore& store, const Principal& viewer, const DeliveryId& id)
{
    if (const auto delivery = store.delivery(id)) {
        if (const auto subject = findArtifact(store, viewer, delivery->artifact);
            subject && !subject->artifact.isStandIn())
            return DeliveryCase{*delivery, *subject};
    }
    return noSuch("delivery", id);
}

Result<PolicyRecord> findPolicy(const CachedStore& store, const Principal& viewer, const QString& name,
                                const QString& tenant)
{
    std::vector<PolicyRecord> found;
    for (const QString& own : viewer.tenants()) {
        if (const auto record = store.currentPolicy(own, name); record && (tenant.isEmpty() || tenant == own))
            found.push_back(*record);
    }
    if (found.empty())
        return noSuch("policy", name);
    if (found.size() > 1)
        return fail(
            ErrorCode::Usage,
            QString("Several of your tenants have a policy \"%1\". Choose one with --tenant.").arg(name));
    return found.front();
}

Result<> requireRole(const Principal& person, Role role, const QString& tenant)
{
    if (person.holds(role, tenant))
        return {};
    return fail(ErrorCode::RoleMissing,
                QString("%1 does not hold the %2 role%3.")
                    .arg(person.name, nameOf(role), tenant.isEmpty() ? "" : " in " + tenant));
}

Result<> checkRequester(const Policy& policy, const Principal& requester)
{
    if (!policy.requesters.contains(requester.name) || !requester.tenants().contains(policy.tenant))
        return fail(ErrorCode::TaskNotPermitted,
                    QString("The policy \"%1\" does not list %2 among its requesters.")
                        .arg(policy.name, requester.name));
    return {};
}

Result<> checkPermitted(const Policy& policy, const Principal& requester, const QString& tool)
{
    TRY(checkRequester(policy, requester));
    const QStringList& tools = policy.execution.tools;
    if (!tools.contains(tool))
        return fail(
            ErrorCode::TaskNotPermitted,
            QString("The policy \"%1\" does not allow the %2 tool. It allows: %3.")
                .arg(policy.name, tool, tools.isEmpty() ? "only submitting a file" : tools.join(", ")));
    return {};
}

QStringList policiesReviewedBy(const CachedStore& store, const Principal& person)
{
    QStringList names;
    for (const QString& tenant : person.tenants()) {
        for (const PolicyRecord& record : store.currentPolicies(tenant)) {
            if (reviewsUnder(store.parsed(record), person))
                names.append(tenant + '/' + record.name);
        }
    }
    return names;
}

bool reviewsUnder(const Policy& policy, const Principal& person)
{
    return admitsReviewer(policy, person.name)
           && (person.holds(Role::Analyst, policy.tenant) || person.holds(Role::Security, policy.tenant));
}

} // namespace countersign
