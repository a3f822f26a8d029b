#include "Format.h"
#include "api/Reviews.h"
#include "base/Text.h"
#include "operations/Administration.h"
#include "operations/Requests.h"

namespace countersign::cli {
namespace {

Result<Outcome> fileAsk(const Invocation& call)
{
    const AskAdministrator wanted{call.value("STEP"), call.value("--reason"), call.value("--url"),
                                  call.value("--policy"), call.value("--tenant")};
    if (wanted.step.isEmpty() == wanted.url.isEmpty() || wanted.url.isEmpty() != wanted.policy.isEmpty())
        return fail(ErrorCode::Usage, "Name a step that was refused, or else give --url and --policy.");
    const AskView ask = TRY(TRY(call.logIn()).ask(wanted));
    return Outcome{encode(ask),
                   QString("The administrators are asked for %1, as %2. The task itself gains nothing.")
                       .arg(visible(ask.address), ask.id)};
}

Result<Outcome> proposeException(const Invocation& call)
{
    const qint64 finding = TRY(call.count("--finding", 0));
    const AskView ask = TRY(
        TRY(call.logIn()).ask(AskForException{call.value("ARTIFACT"), finding, {}, call.value("--reason")}));
    return Outcome{encode(ask),
                   QString("The administrators are asked to let through %1, as %2. This file stays as it is.")
                       .arg(visible(ask.address), ask.id)};
}

Result<Outcome> grantAsk(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const std::vector<AskView> asks = TRY(client.list(ListAsks()));
    const auto ask = std::ranges::find(asks, AskId(call.value("REQUEST")), &AskView::id);
    if (ask == asks.end())
        return fail(ErrorCode::NotFound, QString("There is no request \"%1\".").arg(call.value("REQUEST")));
    if (ask->state != AskState::Open)
        return fail(ErrorCode::Conflict, ask->closedBy + " has already answered this.");
    const PolicyView current = TRY(client.ask(GetPolicy{ask->policy, ask->tenant}));
    const QString text = TRY(granting(*ask, orEmpty(current.text))).text;
    const PolicyView applied = TRY(applyPolicy(client, text, {.base = current.version}));
    TRY(closeIfGranted(client, *ask, text, applied.version));
    return Outcome{encode(applied),
                   QString("Version %1 of %2 is in force, and allows %3.")
                       .arg(QString::number(applied.version), applied.name, visible(ask->address))};
}

Result<Outcome> listAsks(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list(ListAsks())), "There are no requests that you may see.",
                       &AskView::id, &AskView::state, &AskView::policy, &AskView::asker, &AskView::address,
                       &AskView::reason, &AskView::answer);
}

Result<Outcome> closeAsk(const Invocation& call)
{
    return Outcome{
        encode(TRY(TRY(call.logIn()).ask(CloseAsk{call.value("REQUEST"), call.value("--answer")}))),
        "It is closed. Only a new version of the policy allows anything."};
}

} // namespace

Commands requestCommands()
{
    return {{"request", "Requests to allow an address that was refused, or to make an exception"},
            {"request add",
             "Ask an administrator",
             {{"STEP", Option::Optional, "The step that was refused, from task steps"},
              {"--reason", Option::Required, "Why it is needed", "R"},
              {"--url", Option::Optional, "In the place of a step: an address that the policy does not allow",
               "URL"},
              {"--policy", Option::Optional, "That policy", "P"},
              kTenantOption},
             fileAsk},
            {"request exception",
             "Propose that a finding only warn from now on, in that column or part and under that policy",
             {kArtifactArgument,
              {"--finding", Option::Required, "Its number, from 1 as show lists them", "N"},
              {"--reason", Option::Required, "Why it is harmless there", "R"}},
             proposeException},
            {"request apply",
             "Sign a version of the policy that grants one. This voids unspent approvals",
             {{"REQUEST", Option::Required, "Its id, from request list"}},
             grantAsk},
            {"request list", "List yours, or as an administrator everyone's", {}, listAsks},
            {"request close",
             "Answer one",
             {{"REQUEST", Option::Required, "Its id, from request list"},
              {"--answer", Option::Required, "What you did about it", "A"}},
             closeAsk}};
}

} // namespace countersign::cli
