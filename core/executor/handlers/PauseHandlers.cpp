#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

QJsonObject describePause(const PauseRecord& pause)
{
    return {{"tenant", pause.tenant},
            {"policy", pause.policy},
            {"by", pause.person},
            {"reason", pause.reason},
            {"since", formatTime(pause.created)}};
}

Result<PauseRecord> scopeOf(const Request& request, const SignedChange& change)
{
    PauseRecord scope{change.tenant(), change.json()["policy"].toString(), request.caller.name,
                      change.json()["reason"].toString().left(kMaxReasonChars), request.store().now()};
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

Reply listPauses(const Request& request)
{
    QJsonArray items;
    for (const PauseRecord& pause : request.store().pauses()) {
        QJsonObject item = describePause(pause);
        item["may_lift"] = mayLift(request.caller, pause);
        if (pause.tenant.isEmpty() || request.tenantsInView().contains(pause.tenant))
            items.append(item);
    }
    return QJsonObject{{"items", items}};
}

Reply previewPause(const Request& request)
{
    const PauseRecord scope{request.text("tenant"), request.text("policy")};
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
    return QJsonObject{{"scripts", work.scripts},
                       {"sessions", work.sessions},
                       {"disk_full", !request.store().blobs().checkRoom(0)},
                       {"waiting", deliveriesIn(DeliveryState::Waiting)},
                       {"sending", deliveriesIn(DeliveryState::Sending)}};
}

Reply pause(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::Pause));
    const PauseRecord pause = TRY(scopeOf(request, change));
    const Principal& caller = request.caller;
    if (!caller.isOperator() && !caller.holds(Role::Security, pause.tenant)
        && !caller.holds(Role::Admin, pause.tenant))
        return fail(
            ErrorCode::RoleMissing,
            "A tenant is paused by its security staff or administrators, and everything by the operator.");

    // First, since neither may wait for the disk, or depend on it.
    request.executor.runner.halt(pause);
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
    return listPauses(request);
}

Reply resume(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::Resume));
    const PauseRecord scope = TRY(scopeOf(request, change));
    std::vector<PauseRecord> lifted = request.store().pauses();
    std::erase_if(lifted, [&](const PauseRecord& pause) {
        return !mayLift(request.caller, pause)
               || (!change.json().value("all").toBool() && pause.id() != scope.id());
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
    QJsonObject answer = TRY(listPauses(request));
    answer["lifted"] = qint64{std::ssize(lifted)};
    return answer;
}

} // namespace countersign::handle
