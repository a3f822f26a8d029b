#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

Result<PauseRecord> scopeOf(const Request& request, const SignedChange& change, const QString& policy,
                            const QString& reason = {})
{
    PauseRecord scope{change.tenant(), policy, request.caller.name, reason.left(kMaxReasonChars),
                      request.store().now()};
    if (!scope.tenant.isEmpty() && !request.tenantsInView().contains(scope.tenant))
        return noSuch("tenant", scope.tenant);
    if (!scope.policy.isEmpty() && !request.store().currentPolicy(scope.tenant, scope.policy))
        return noSuch("policy", scope.policy);
    return scope;
}

bool mayLift(const Principal& person, const PauseRecord& pause)
{
    return person.holds(Role::Admin, pause.tenant)
           || (person.isOperator() && (pause.tenant.isEmpty() || pause.person == person.name));
}

} // namespace

Result<Pauses> listPauses(const Request& request, const ListPauses&)
{
    Pauses pauses;
    for (const PauseRecord& pause : request.store().pauses()) {
        if (pause.tenant.isEmpty() || request.tenantsInView().contains(pause.tenant))
            pauses.items.push_back({pause.tenant, pause.policy, pause.person, pause.reason, pause.created,
                                    mayLift(request.caller, pause)});
    }
    return pauses;
}

Result<WorkInHand> previewPause(const Request& request, const PreviewPause& asked)
{
    const PauseRecord scope{asked.tenant, asked.policy};
    const bool isOwner = request.caller.id.isEmpty(); // Who may stop the executor.
    if (!isOwner && !request.tenantsInView().contains(scope.tenant))
        return noSuch("tenant", scope.tenant);
    const auto deliveriesIn = [&](DeliveryState state) {
        return qint64{
            std::ranges::count_if(request.store().deliveriesIn(state), [&](const DeliveryRecord& each) {
                return scope.covers(each.tenant, referenced(request.store().artifact(each.artifact)).policy);
            })};
    };
    const RunningWork work = request.executor.runner.workUnder(scope);
    return WorkInHand{work.scripts, work.sessions, !request.store().blobs().checkRoom(0),
                      deliveriesIn(DeliveryState::Waiting), deliveriesIn(DeliveryState::Sending)};
}

Result<Pauses> pause(const Request& request, const Signed<Pause>& change)
{
    const PauseRecord pause = TRY(scopeOf(request, change, change.policy, change.reason));
    const Principal& caller = request.caller;
    if (!caller.isOperator() && !caller.holds(Role::Security, pause.tenant)
        && !caller.holds(Role::Admin, pause.tenant))
        return fail(
            ErrorCode::RoleMissing,
            "A tenant is paused by its security staff or administrators, and everything by the operator.");

    // First, since none of them may wait for the disk, or depend on it.
    request.executor.runner.halt(pause);
    request.executor.toolCalls.halt(pause);
    request.executor.dispatcher.halt(pause);
    change.commit(request.store(), "work.paused", {{"policy", pause.policy}}, [&](Store::Writer& writer) {
        // An operator may lift their own pause, so theirs never takes the place of another's.
        if (!caller.isOperator()
            || std::ranges::count(request.store().pauses(), pause.id(), &PauseRecord::id) == 0)
            writer.put(pause);
        for (const PolicyRecord& policy : request.store().policiesUnder(pause)) {
            writer.renewEpoch(policy);
            writer.quarantineForPause(policy);
        }
    });
    request.executor.dispatcher.reviewUnsent();
    return listPauses(request, {});
}

Result<Pauses> resume(const Request& request, const Signed<Resume>& change)
{
    const PauseRecord scope = TRY(scopeOf(request, change, change.policy));
    std::vector<PauseRecord> lifted = request.store().pauses();
    std::erase_if(lifted, [&](const PauseRecord& pause) {
        return !mayLift(request.caller, pause) || (!change.all && pause.id() != scope.id());
    });
    if (lifted.empty() && !scope.tenant.isEmpty())
        TRY(requireRole(request.caller, Role::Admin, scope.tenant));

    const DecisionRecord record = change.record(request.store().now());
    // Each is in its own tenant's log.
    for (const PauseRecord& pause : lifted) {
        Event event = change.decision.event("work.resumed", {{"policy", pause.policy}});
        event.tenant = pause.tenant;
        request.store().commit(event, [&](Store::Writer& writer) {
            if (&pause == &lifted.front())
                writer.add(record);
            writer.remove(pause);
            for (const PolicyRecord& policy : request.store().policiesUnder(pause)) {
                writer.renewEpoch(policy);
                if (request.store().checkNotPaused(policy.tenant, policy.name))
                    writer.liftPause(policy);
            }
        });
    }
    request.executor.checker.checkPending();
    Pauses answer = TRY(listPauses(request, {}));
    answer.lifted = std::ssize(lifted);
    return answer;
}

} // namespace countersign::handle
