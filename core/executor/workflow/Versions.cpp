#include "executor/workflow/Versions.h"

#include <algorithm>

namespace countersign {

namespace {

/// A requester cannot clear their own file out of quarantine, nor out of the checks that would put it there.
Result<> checkReplaceable(const Store& store, const ArtifactRecord& old)
{
    using enum ArtifactState;
    const bool hasPassed = old.state == Candidate || old.state == Approved || old.isPaused
                           || (old.state == Checking && old.checkedVersion > 0);
    if (old.state != Returned && !hasPassed)
        return fail(ErrorCode::ArtifactState,
                    QString("%1 is %2, so nothing can supersede it.").arg(old.id, nameOf(old.state)));
    if (std::ranges::any_of(store.deliveriesOf(old.id), &DeliveryRecord::hasLeft))
        return fail(ErrorCode::ArtifactState,
                    QString("%1 has been sent, so nothing can supersede it.").arg(old.id));
    return {};
}

} // namespace

Result<> checkSupersedable(const CachedStore& store, const Principal& requester, const PolicyRecord& policy,
                           const QString& id, const QString& fileName, bool isRehearsed)
{
    if (id.isEmpty())
        return {};
    const ArtifactCase old = TRY(findArtifact(store, requester, id));
    if (old.context.task.requesterId != requester.id)
        return fail(ErrorCode::TaskNotPermitted, QString("Only its requester can supersede %1.").arg(id));
    if (old.artifact.tenant != policy.tenant || old.artifact.policy != policy.name)
        return fail(
            ErrorCode::TaskNotPermitted,
            QString("A new version of %1 must be made under the policy %2.").arg(id, old.artifact.policy));
    const Policy& terms = old.context.current;
    const ArtifactRule* rule = terms.ruleForFile(old.artifact.name);
    if (!old.artifact.report.isEmpty()
        || (!fileName.isEmpty() && rule && terms.ruleForFile(fileName) != rule))
        return fail(ErrorCode::TaskNotPermitted,
                    QString("The policy does not take this as the same kind of file as %1.").arg(id));
    if (!old.artifact.isStandIn())
        return checkReplaceable(store, old.artifact);
    // Whether the real one could be replaced is not for its requester to learn.
    if (const ArtifactState state = old.artifact.state;
        state == ArtifactState::Returned
        || (isRehearsed && !old.artifact.isClosed() && state != ArtifactState::Approved))
        return {};
    return fail(ErrorCode::ArtifactState,
                QString("%1 is %2, so this cannot supersede it.").arg(id, nameOf(old.artifact.state)));
}

std::optional<ArtifactRecord> supersede(const Store& store, const TaskRecord& task, const Policy& terms,
                                        std::vector<ArtifactRecord>& made)
{
    const auto earlier = task.supersedes.isEmpty() ? std::nullopt : store.artifact(task.supersedes);
    if (!earlier || task.state != TaskState::Succeeded)
        return std::nullopt;
    // Its requester would otherwise see a returned file go, and so learn how the real run went.
    if (const ArtifactId standIn = ArtifactRecord::standInFor(earlier->id);
        task.isRealRun() && store.artifact(standIn) && !store.newVersionOf(standIn))
        return std::nullopt;
    const ArtifactRecord& old = *earlier;
    // One that was returned for its name has no rule, and any declared file can answer it.
    const auto isOfItsKind = [&, rule = terms.ruleForFile(old.name)](const ArtifactRecord& each) {
        return rule ? terms.ruleForFile(each.name) == rule : terms.ruleForFile(each.name) != nullptr;
    };
    auto heir = std::ranges::find(made, old.name, &ArtifactRecord::name);
    if (heir == made.end() && std::ranges::count_if(made, isOfItsKind) == 1)
        heir = std::ranges::find_if(made, isOfItsKind);
    if (heir == made.end() || (!old.isStandIn() && !checkReplaceable(store, old)))
        return std::nullopt;
    heir->supersedes = old.id;
    return old.isStandIn() ? std::nullopt : earlier;
}

std::vector<ArtifactCase> earlierVersionsOf(const CachedStore& store, const Principal& viewer,
                                            const ArtifactCase& subject)
{
    constexpr qint64 kApprovedLookedAt = 20;
    const ArtifactRecord& artifact = subject.artifact;
    std::vector<ArtifactCase> found;
    const auto take = [&](const ArtifactRecord& earlier) {
        const ArtifactCase seen = caseOf(store, viewer, earlier);
        const bool isShown = checkSeesContent(seen).has_value();
        if (isShown && (found.empty() || found.front().artifact.id != earlier.id))
            found.push_back(seen);
        return isShown;
    };
    if (!artifact.supersedes.isEmpty())
        take(referenced(store.artifact(artifact.supersedes)));
    // Another comparison's report is no earlier version of this one's, whatever it is called.
    if (const TaskRecord& task = subject.context.task; !orEmpty(task.comparison).name.isEmpty()) {
        std::ignore = std::ranges::any_of(store.earlierReportsOf(task, kApprovedLookedAt), take);
        return found;
    }

    // Under a glob, files of other names are of one kind only if the rule says what is in them.
    const Policy& terms = subject.context.contract.terms();
    const ArtifactRule* rule = terms.ruleForFile(artifact.name);
    for (const ArtifactRecord& approved : store.approvedBefore(artifact, kApprovedLookedAt)) {
        const bool isOfItsKind = subject.context.task.comparison
                                     ? orEmpty(referenced(store.task(approved.task)).comparison).title
                                           == subject.context.task.comparison->title
                                     : approved.name == artifact.name
                                           || (rule && rule->content.describesTable()
                                               && terms.ruleForFile(approved.name) == rule);
        if (isOfItsKind && take(approved))
            break;
    }
    return found;
}

} // namespace countersign
