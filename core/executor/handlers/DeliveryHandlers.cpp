#include "api/DeliveryRequests.h"
#include "decision/Envelope.h"
#include "executor/access/Views.h"
#include "executor/approval/Addressing.h"
#include "executor/approval/DeliverySender.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

Result<DeliveryView> deliveryAsSeen(const CachedStore& store, const Principal& viewer, const QString& id)
{
    const DeliveryCase found = TRY(findDelivery(store, viewer, id));
    return view::delivery(store, found.delivery, found.subject);
}

Reply replyWith(const Request& request, const QString& id)
{
    return encodeObject(TRY(deliveryAsSeen(request.store(), request.caller, id)));
}

} // namespace

Result<> relay(const Request& request, const Respond& respond)
{
    const auto verified = [](const Request& current) -> Result<Decision> {
        current.store().voidApprovalsIfDecisionWasLost();
        Decision decision = TRY(Decision::verify(current.store(), current.body, {Action::Approve}));
        TRY(findArtifact(current.store(), current.caller, decision.statement().binding.artifact));
        return decision;
    };
    const auto accept = [verified](const Request& again, const Result<PathFacts>& place) -> Reply {
        const Decision decision = TRY(verified(again));
        const DeliveryRecord delivery = TRY(again.executor.dispatcher.accept(decision, TRY(place)));
        return replyWith(again, delivery.id);
    };

    const Decision decision = TRY(verified(request));
    TRY(decision.checkUnspent(request.store()));
    const EffectRule effect = TRY(VerifiedApproval::check(request.store(), decision)).effect();
    if (effect.path.isEmpty())
        return accept(request, PathFacts()).map(respond);
    const ArtifactRecord artifact
        = referenced(request.store().artifact(decision.statement().binding.artifact));
    return request.after(
        request.executor.lookups, respond,
        [=, &executor = request.executor,
         tenant = referenced(request.store().tenant(artifact.tenant))](const std::stop_token& stop) {
            return findPlace(executor.judge(stop), tenant, effect, artifact);
        },
        accept);
}

Reply getDelivery(const Request& request)
{
    return replyWith(request, TRY(request.as<GetDelivery>()).id);
}

Reply listDeliveries(const Request& request)
{
    const Places places = request.store().deliveries(request.caller.tenants(), TRY(cursorIn(request)),
                                                     kRecordsPerPage, request.header["waiting"].toBool());
    return listChanges(request, places, [&](const QString& id) { return replyWith(request, id); });
}

Result<> reconcile(const Request& request, const Respond& respond)
{
    const DeliveryRecord delivery
        = TRY(findDelivery(request.store(), request.caller, TRY(request.as<ReconcileDelivery>()).id))
              .delivery;
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    request.executor.dispatcher.reconcile(
        delivery, [=, &store = request.store(), caller = request.caller](const QString& seen) {
            respond(guardStore([&] {
                        return deliveryAsSeen(store, caller, delivery.id);
                    }).map([&](DeliveryView shown) {
                shown.seen = seen.section('\n', 0, 0);
                return encodeObject(shown);
            }));
        });
    return {};
}

Reply retryDelivery(const Request& request)
{
    const auto [delivery, subject]
        = TRY(findDelivery(request.store(), request.caller, TRY(request.as<RetryDelivery>()).id));
    TRY(checkIsReviewer(subject));
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    TRY(request.executor.dispatcher.retry(delivery, request.caller.name));
    return replyWith(request, delivery.id);
}

Result<> testDestination(const Request& request, const Respond& respond)
{
    CachedStore& store = request.store();
    const Policy policy = store.parsed(
        TRY(findPolicy(store, request.caller, request.text("policy"), request.text("tenant"))));
    TRY(requireRole(request.caller, Role::Admin, policy.tenant));
    const EffectRule* effect = policy.effect(request.text("effect"));
    if (!effect)
        return noSuch("effect", request.text("effect"));
    const DeliveryRequest empty = TRY(blankRequest(store, policy, *effect));
    store.commit({"destination.tested",
                  policy.tenant,
                  request.caller.name,
                  {{"policy", policy.name}, {"effect", effect->name}}});
    request.executor.chores.run(
        policy.tenant,
        [=, &executor = request.executor,
         tenant = referenced(store.tenant(policy.tenant))](const std::stop_token& stop) -> Reply {
            const PathFacts place = TRY(findPlace(executor.judge(stop), tenant, empty.effect, {}));
            DeliveryRequest trial = empty;
            trial.address = TRY(destinationsFor(policy, {}, trial.effect, place.resolved)).front();
            const QString detail = TRY(tryDestination(executor.outbound, trial, stop));
            return QJsonObject{{"to", trial.effect.to}, {"detail", detail}};
        },
        respond);
    return {};
}

Reply markDelivery(const Request& request)
{
    CachedStore& store = request.store();
    const Decision decision
        = TRY(Decision::verify(store, request.body, {Action::MarkArrived, Action::MarkLost}));
    const Statement& statement = decision.statement();
    const DeliveryRecord delivery
        = TRY(findDelivery(store, request.caller, TRY(request.as<MarkDelivery>()).id)).delivery;
    TRY(requireRole(decision.signer(), Role::Analyst, delivery.tenant));
    TRY(decision.checkUnspent(store));
    TRY(checkInDate(statement, store.now()));
    const ArtifactCase subject = TRY(findArtifact(store, decision.signer(), delivery.artifact));
    TRY(checkIsReviewer(subject));
    TRY(decision.checkSubject(subject.artifact));
    if (statement.binding.destination != delivery.destination || statement.issued < delivery.created)
        return fail(ErrorCode::ApprovalDestination, "What was signed is not about this delivery.");
    if (statement.reason.trimmed().isEmpty())
        return fail(ErrorCode::Usage, "Give a reason.");
    if (delivery.state != DeliveryState::Uncertain)
        return fail(ErrorCode::Conflict, "Only an uncertain delivery can be marked.");

    const bool arrived = statement.action == Action::MarkArrived;
    DecisionRecord record = decision.record(store.now());
    record.delivery = delivery.id;
    request.executor.dispatcher.setState(
        delivery, arrived ? DeliveryState::Accepted : DeliveryState::Failed,
        QString("%1 found that it %2.").arg(statement.signer, arrived ? "arrived" : "was lost"),
        decision.event(arrived ? "delivery.marked_arrived" : "delivery.marked_lost"),
        [&](Store::Writer& writer) { writer.add(record); });
    return replyWith(request, delivery.id);
}

} // namespace countersign::handle
