#include "decision/Envelope.h"
#include "executor/access/Views.h"
#include "executor/approval/Addressing.h"
#include "executor/approval/DeliverySender.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

Result<DeliveryView> deliveryAsSeen(const CachedStore& store, const Principal& viewer, const DeliveryId& id)
{
    const DeliveryCase found = TRY(findDelivery(store, viewer, id));
    return view::delivery(store, found.delivery, found.subject);
}

} // namespace

Result<> relay(const Request& request, const RelayApproval&, const Respond<DeliveryView>& respond)
{
    const auto verified = [](const Request& current) -> Result<Decision> {
        current.store().voidApprovalsIfDecisionWasLost();
        Decision decision = TRY(Decision::verify(current.store(), current.body, {Action::Approve}));
        TRY(findArtifact(current.store(), current.caller, decision.statement().binding.artifact));
        return decision;
    };
    const auto accept
        = [verified](const Request& again, const Result<PathFacts>& place) -> Result<DeliveryView> {
        const Decision decision = TRY(verified(again));
        const DeliveryRecord delivery = TRY(again.executor.dispatcher.accept(decision, TRY(place)));
        return deliveryAsSeen(again.store(), again.caller, delivery.id);
    };

    const Decision decision = TRY(verified(request));
    TRY(decision.checkUnspent(request.store()));
    const VerifiedApproval approval = TRY(VerifiedApproval::check(request.store(), decision));
    if (approval.effect().path.isEmpty())
        return accept(request, PathFacts()).map(respond);
    return request.after(
        request.executor.lookups, respond,
        [approval, &executor = request.executor,
         tenant
         = referenced(request.store().tenant(approval.statement().tenant))](const std::stop_token& stop) {
            return findPlace(executor.judge(stop), tenant, approval.effect(), approval.files());
        },
        accept);
}

Result<DeliveryView> getDelivery(const Request& request, const GetDelivery& asked)
{
    return deliveryAsSeen(request.store(), request.caller, asked.id);
}

Result<ListPage<DeliveryView>> listDeliveries(const Request& request, const ListDeliveries& asked)
{
    auto page = TRY(followedPage<DeliveryView>(
        request, asked,
        [&](const Cursor& after) {
            return request.store().deliveries(request.caller.tenants(), after, kRecordsPerPage,
                                              asked.waiting);
        },
        [&](const QString& id) { return deliveryAsSeen(request.store(), request.caller, id); }));
    if (asked.waiting) // Nothing would say which have stopped waiting.
        page.stamp.reset();
    return page;
}

Result<> reconcile(const Request& request, const ReconcileDelivery& asked,
                   const Respond<DeliveryView>& respond)
{
    const DeliveryRecord delivery = TRY(findDelivery(request.store(), request.caller, asked.id)).delivery;
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    request.executor.dispatcher.reconcile(
        delivery, [=, &store = request.store(), caller = request.caller](const QString& seen) {
            respond(guardStore([&] {
                        return deliveryAsSeen(store, caller, delivery.id);
                    }).map([&](DeliveryView shown) {
                shown.seen = seen.section('\n', 0, 0);
                return shown;
            }));
        });
    return {};
}

Result<DeliveryView> retryDelivery(const Request& request, const RetryDelivery& asked)
{
    const auto [delivery, subject] = TRY(findDelivery(request.store(), request.caller, asked.id));
    TRY(checkIsReviewer(subject));
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    TRY(request.executor.dispatcher.retry(delivery, request.caller.name));
    return deliveryAsSeen(request.store(), request.caller, delivery.id);
}

Result<> testDestination(const Request& request, const TryEffect& asked,
                         const Respond<DestinationTrial>& respond)
{
    CachedStore& store = request.store();
    const Policy policy = store.parsed(TRY(policyOf(request, asked)));
    TRY(requireRole(request.caller, Role::Admin, policy.tenant));
    const EffectRule* effect = policy.effect(asked.effect);
    if (!effect)
        return noSuch("effect", asked.effect);
    const Endpoint receiver = TRY(receiverOf(request.executor.tokens, policy, *effect));
    store.commit({"destination.tested",
                  policy.tenant,
                  request.caller.name,
                  {{"policy", policy.name}, {"effect", effect->name}}});
    request.executor.chores.run(
        policy.tenant,
        [=, &executor = request.executor, tenant = referenced(store.tenant(policy.tenant))](
            const std::stop_token& stop) -> Result<DestinationTrial> {
            Endpoint trial = receiver;
            const EffectRule& tried = trial.request.effect;
            const PathFacts place = TRY(findPlace(executor.judge(stop), tenant, tried, {ArtifactRecord()}));
            trial.request.address
                = TRY(destinationsFor(policy, {ArtifactRecord()}, tried, place.resolved)).front();
            const QString detail = TRY(tryDestination(executor.outbound, trial, stop));
            return DestinationTrial{tried.to, detail};
        },
        respond);
    return {};
}

Result<DeliveryView> markDelivery(const Request& request, const MarkDelivery& asked)
{
    CachedStore& store = request.store();
    const Decision decision
        = TRY(Decision::verify(store, request.body, {Action::MarkArrived, Action::MarkLost}));
    const Statement& statement = decision.statement();
    const DeliveryRecord delivery = TRY(findDelivery(store, request.caller, asked.id)).delivery;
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
    return deliveryAsSeen(request.store(), request.caller, delivery.id);
}

} // namespace countersign::handle
