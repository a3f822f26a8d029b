#include "Command.h"
#include "Content.h"
#include "Format.h"
#include "RowNumbers.h"
#include "api/Policies.h"
#include "operations/Marks.h"
#include "operations/Receipts.h"
#include "operations/Review.h"

namespace countersign::cli {

namespace {

constexpr Option kDeliveryArgument{"DELIVERY", Option::Required, "Its id, from deliveries"};

Result<Outcome> runDeliveries(const Invocation& call)
{
    Client client = TRY(call.logIn());
    if (call.has("DELIVERY")) {
        Outcome shown = deliveryOutcome(TRY(client.ask(GetDelivery{call.value("DELIVERY")})));
        shown.status = ExitStatus::Done;
        return shown;
    }
    return listOutcome(TRY(client.list(ListDeliveries())), "Nothing has been approved yet.",
                       &DeliveryView::id, &DeliveryView::state, &DeliveryView::approvers,
                       &DeliveryView::created, &DeliveryView::destination, &DeliveryView::reply);
}

Result<Outcome> runReconcile(const Invocation& call)
{
    const QString mark = call.value("--mark");
    if (call.has("--mark") && ((mark != "arrived" && mark != "lost") || !call.has("--reason")))
        return fail(ErrorCode::Usage, "--mark takes arrived or lost, and needs a --reason.");
    Client client = TRY(call.logIn());
    const DeliveryView delivery = TRY(client.ask(ReconcileDelivery{call.value("DELIVERY")}));
    if (call.has("--mark"))
        return markDelivery(client, delivery, mark == "arrived" ? Action::MarkArrived : Action::MarkLost,
                            call.value("--reason"))
            .map(deliveryOutcome);
    Outcome outcome = deliveryOutcome(delivery);
    if (delivery.state == DeliveryState::Uncertain)
        outcome.text += QString("\nJust now: %1 That does not prove that it was lost. Ask its receiver, and "
                                "then add --mark.")
                            .arg(orEmpty(delivery.seen));
    return outcome;
}

Result<Outcome> runRetry(const Invocation& call)
{
    Client client = TRY(call.logIn());
    TRY(client.ask(RetryDelivery{call.value("DELIVERY")}));
    return awaitDelivery(client, call.value("DELIVERY")).map(deliveryOutcome);
}

Result<Outcome> runReceipt(const Invocation& call)
{
    Client client = TRY(call.logIn());
    if (call.has("--out"))
        return Outcome{TRY(saveReceipt(client, call.value("DELIVERY"), call.value("--out"))),
                       QString("To check it anywhere: countersign verify %1 FILE --key PEM, with the key "
                               "from: countersign audit key")
                           .arg(call.value("--out"))};
    const QJsonObject receipt = TRY(client.ask(GetReceipt{call.value("DELIVERY")}));
    return Outcome{receipt, receiptText(receipt).trimmed()};
}

Result<Outcome> runDestinationTest(const Invocation& call)
{
    const TryEffect trial{{call.value("POLICY"), call.value("--tenant")}, call.value("EFFECT")};
    const DestinationTrial tested = TRY(TRY(call.logIn()).ask(trial));
    return Outcome{encode(tested), tested.to + '\n' + tested.detail};
}

Result<Outcome> proposedOutcome(Client& client, const ArtifactView& changes)
{
    Outcome outcome = checkedOutcome(changes);
    outcome.text += "\n\n" + TRY(contentOutcome(client, changes, 20)).text;
    return outcome;
}

Result<Outcome> runReverse(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return proposedOutcome(client, TRY(proposeReverse(client, call.value("DELIVERY"))));
}

Result<Outcome> runPropose(const Invocation& call)
{
    Proposal proposal{.changeSet = call.value("--changes")};
    proposal.where = TRY(call.pairs("--where"));
    proposal.rows = TRY(rowsListedIn(call, "--rows"));
    Client client = TRY(call.logIn());
    Review report = TRY(Review::fetchChecked(client, call.value("ARTIFACT")));
    report.artifact.sha256 = TRY(call.digest("--digest", report.artifact.sha256));
    if (call.has("--accepted")) {
        const auto named = std::ranges::find_if(report.changeSets, [&](const ChangeSetChoice& each) {
            return proposal.changeSet.isEmpty() || each.name == proposal.changeSet;
        });
        const std::vector<qint64> accepted = acceptedRowsOf(
            TRY(fetchMarks(client, report.id())), named == report.changeSets.end() ? 0 : named->sheet);
        if (accepted.empty())
            return fail(ErrorCode::Usage, "You have accepted none of its rows.");
        proposal.rows.insert(proposal.rows.end(), accepted.begin(), accepted.end());
    }
    return proposedOutcome(client, TRY(proposeChanges(client, report, proposal)));
}

} // namespace

Commands deliveryCommands()
{
    return {
        {"propose",
         "Make a change set from rows of a report. It needs its own approval",
         {kArtifactArgument,
          {"--rows", Option::Repeated, "Counted from 1 under the header, as in 3,5-9", "LIST"},
          {"--accepted", Option::Flag, "The rows that you have marked as accepted"},
          {"--where", Option::Repeated, "Only rows with this value, as in status=differs", "COLUMN=VALUE"},
          {"--changes", Option::Optional, "Needed only if the policy has several change sets", "NAME"},
          kDigestCheckOption},
         runPropose},
        {"reverse",
         "Make the change set that would undo an applied one. It needs its own approval",
         {kDeliveryArgument},
         runReverse},
        {"deliveries",
         "List deliveries, newest first",
         {{"DELIVERY", Option::Optional, "Show only this one, with all of its receiver's reply"}},
         runDeliveries},
        {"reconcile",
         "Ask the receiver about an uncertain delivery",
         {kDeliveryArgument,
          {"--mark", Option::Optional, "Where it cannot say, settle it yourself", "arrived|lost"},
          {"--reason", Option::Optional, "How you know", "R"}},
         runReconcile},
        {"retry",
         "Try again a delivery that failed before anything left, under the same approval",
         {kDeliveryArgument},
         runRetry},
        {"receipt",
         "Print a delivery's approvals, with proof that the log records its sending",
         {kDeliveryArgument, {"--out", Option::Optional, "Write it here", "FILE"}},
         runReceipt},
        {"destination", "The places that policies deliver to"},
        {"destination test",
         "Try its address and secret. No artifact is sent",
         {{"POLICY", Option::Required, "Its name"},
          {"EFFECT", Option::Required, "One of its effects or connectors"},
          kTenantOption},
         runDestinationTest}};
}

} // namespace countersign::cli
