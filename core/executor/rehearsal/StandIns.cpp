#include "executor/rehearsal/StandIns.h"

#include "executor/workflow/Settling.h"

namespace countersign {

namespace {

std::optional<ArtifactState> decidedStateOf(const Store& store, const ArtifactRecord& standIn)
{
    const auto real = store.artifact(ArtifactRecord::knownAs(standIn.id));
    if (!real)
        return std::nullopt;
    if (real->state == ArtifactState::Approved || isSettled(store, *real)
        || std::ranges::any_of(store.deliveriesOf(real->id), &DeliveryRecord::carriesApproval))
        return ArtifactState::Approved;
    std::optional<ArtifactState> state;
    for (const DecisionRecord& decision : decisionsKnownOf(store, standIn)) {
        if (decision.action == Action::Return)
            state = ArtifactState::Returned;
        else if (decision.action == Action::Reject || decision.action == Action::Delete)
            state = ArtifactState::Rejected;
    }
    return state;
}

} // namespace

ArtifactRecord asItIsKnown(const Store& store, ArtifactRecord file)
{
    if (!file.isStandIn() || file.state != ArtifactState::Superseded)
        return file;
    const std::optional<ArtifactState> decided = decidedStateOf(store, file);
    if (decided == ArtifactState::Approved || !store.newVersionOf(file.id))
        file.state = decided.value_or(isBlocking(file.inspection.findings) ? ArtifactState::Quarantined
                                                                           : ArtifactState::Candidate);
    return file;
}

std::vector<DecisionRecord> decisionsKnownOf(const Store& store, const ArtifactRecord& file)
{
    std::vector<DecisionRecord> decisions = store.decisionsOn(ArtifactRecord::knownAs(file.id));
    // A release would tell that the checks had found something.
    std::erase_if(decisions, [&](const DecisionRecord& decision) {
        return file.isStandIn()
               && (decision.action == Action::Release || decision.action == Action::Hold
                   || decision.action == Action::Unhold);
    });
    return decisions;
}

ArtifactId idOfLastOutput(const TaskRecord& task, const QString& name,
                          const std::vector<ArtifactRecord>& made)
{
    constexpr qsizetype kIdDigits = 16;
    if ((!task.isRehearsal() && !task.isRealRun())
        || std::ranges::count(made, name, &ArtifactRecord::name) > 0)
        return {};
    const TaskId& rehearsal = task.isRealRun() ? task.rehearsal : task.id;
    return QString("art-" + Digest::of((rehearsal + '/' + name).toUtf8()).hex().left(kIdDigits));
}

ArtifactId supersededByRehearsal(const Store& store, const ArtifactId& id)
{
    ArtifactId standIn = ArtifactRecord::standInFor(id);
    return !id.isEmpty() && store.artifact(standIn) ? standIn : ArtifactId();
}

} // namespace countersign
