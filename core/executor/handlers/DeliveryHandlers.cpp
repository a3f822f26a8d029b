#include "decision/Envelope.h"
#include "executor/Addressing.h"
#include "executor/Courier.h"
#include "executor/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

Reply deliveryAsSeen(const Ledger& ledger, const Principal& viewer, const QString& id)
{
    const DeliveryCase found = TRY(findDelivery(ledger, viewer, id));
    return view::delivery(ledger, found.delivery, found.subject);
}

} // namespace

Result<> relay(const Request& request, const Respond& respond)
{
    const auto verified = [](const Request& current) -> Result<Decision> {
        current.ledger().voidApprovalsIfDecisionWasLost();
        Decision decision = TRY(Decision::verify(current.ledger(), current.body, {Action::Approve}));
        TRY(findArtifact(current.ledger(), current.caller, decision.statement().binding.artifact));
        return decision;
    };
    const auto accept = [verified](const Request& again, const Result<PathFacts>& place) -> Reply {
        const Decision decision = TRY(verified(again));
        const DeliveryRecord delivery = TRY(again.executor.dispatcher.accept(decision, TRY(place)));
        return deliveryAsSeen(again.ledger(), again.caller, delivery.id);
    };

    const Decision decision = TRY(verified(request));
    TRY(decision.checkUnspent(request.ledger()));
    const EffectRule effect = TRY(VerifiedApproval::check(request.ledger(), decision)).effect();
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
    return deliveryAsSeen(request.ledger(), request.caller, request.text("id"));
}

Reply listDeliveries(const Request& request)
{
    const Places places = request.store().deliveries(request.caller.tenants(), TRY(cursorIn(request)),
                                                     kRecordsPerPage, request.header["waiting"].toBool());
    return listChanges(request, places, [&](const QString& id) {
        return deliveryAsSeen(request.ledger(), request.caller, id);
    });
}

Result<> reconcile(const Request& request, const Respond& respond)
{
    const DeliveryRecord delivery
        = TRY(findDelivery(request.ledger(), request.caller, request.text("id"))).delivery;
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    request.executor.dispatcher.reconcile(
        delivery, [=, &ledger = request.ledger(), caller = request.caller](const QString& seen) {
            respond(guardStore([&] {
                        return deliveryAsSeen(ledger, caller, delivery.id);
                    }).map([&](QJsonObject json) {
                json["seen"] = seen.section('\n', 0, 0);
                return json;
            }));
        });
    return {};
}

Reply retryDelivery(const Request& request)
{
    const auto [delivery, subject] = TRY(findDelivery(request.ledger(), request.caller, request.text("id")));
    TRY(checkIsReviewer(subject));
    TRY(requireRole(request.caller, Role::Analyst, delivery.tenant));
    TRY(request.executor.dispatcher.retry(delivery, request.caller.name));
    return getDelivery(request);
}

Result<> testDestination(const Request& request, const Respond& respond)
{
    Ledger& ledger = request.ledger();
    const Policy policy = ledger.parsed(
        TRY(findPolicy(ledger, request.caller, request.text("policy"), request.text("tenant"))));
    TRY(requireRole(request.caller, Role::Admin, policy.tenant));
    const EffectRule* effect = policy.effect(request.text("effect"));
    if (!effect)
        return noSuch("effect", request.text("effect"));
    const Parcel empty = TRY(emptyParcel(ledger, policy, *effect));
    ledger.commit({"destination.tested",
                   policy.tenant,
                   request.caller.name,
                   {{"policy", policy.name}, {"effect", effect->name}}});
    request.executor.chores.run(
        policy.tenant,
        [=, &executor = request.executor,
         tenant = referenced(ledger.store().tenant(policy.tenant))](const std::stop_token& stop) -> Reply {
            const PathFacts place = TRY(findPlace(executor.judge(stop), tenant, empty.effect, {}));
            Parcel parcel = empty;
            parcel.address = TRY(destinationsFor(policy, {}, parcel.effect, place.resolved)).front();
            const QString detail = TRY(tryDestination(executor.outbound, parcel, stop));
            return QJsonObject{{"to", parcel.effect.to}, {"detail", detail}};
        },
        respond);
    return {};
}

Reply markDelivery(const Request& request)
{
    Ledger& ledger = request.ledger();
    const Decision decision
        = TRY(Decision::verify(ledger, request.body, {Action::MarkArrived, Action::MarkLost}));
    const Statement& statement = decision.statement();
    const DeliveryRecord delivery = TRY(findDelivery(ledger, request.caller, request.text("id"))).delivery;
    TRY(requireRole(decision.signer(), Role::Analyst, delivery.tenant));
    TRY(decision.checkUnspent(ledger));
    TRY(checkInDate(statement, ledger.now()));
    const ArtifactCase subject = TRY(findArtifact(ledger, decision.signer(), delivery.artifact));
    TRY(checkIsReviewer(subject));
    TRY(decision.checkSubject(subject.artifact));
    if (statement.binding.destination != delivery.destination || statement.issued < delivery.created)
        return fail(ErrorCode::ApprovalDestination, "What was signed is not about this delivery.");
    if (statement.reason.trimmed().isEmpty())
        return fail(ErrorCode::Usage, "Give a reason.");
    if (delivery.state != DeliveryState::Uncertain)
        return fail(ErrorCode::Conflict, "Only an uncertain delivery can be marked.");

    const bool arrived = statement.action == Action::MarkArrived;
    DecisionRecord record = decision.record(ledger.now());
    record.delivery = delivery.id;
    request.executor.dispatcher.setState(
        delivery, arrived ? DeliveryState::Accepted : DeliveryState::Failed,
        QString("%1 found that it %2.").arg(statement.signer, arrived ? "arrived" : "was lost"),
        decision.event(arrived ? "delivery.marked_arrived" : "delivery.marked_lost"),
        [&](Store::Writer& writer) { writer.add(record); });
    return deliveryAsSeen(ledger, request.caller, delivery.id);
}

} // namespace countersign::handle
