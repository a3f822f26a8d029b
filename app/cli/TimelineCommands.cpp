#include "Command.h"
#include "Content.h"
#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "base/Text.h"

namespace countersign::cli {

namespace {

constexpr Option kStepArgument{"STEP", Option::Required, "Its id, from task steps"};

Result<Outcome> listSteps(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return listOutcome(TRY(client.list("step.list", {{"task", call.value("TASK")}, {"all", true}})),
                       {"id", "kind", "state", "status", "action", "target"},
                       "This task made no call or request.");
}

Result<Outcome> showStep(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QJsonObject step = TRY(client.call("step.get", {{"id", call.value("STEP")}}));
    Rows facts;
    for (const QString field :
         {"kind", "action", "target", "state", "status", "location", "time", "name", "sha256"}) {
        if (const QString value = step[field].toVariant().toString(); !value.isEmpty() && value != "0")
            facts.push_back({field, value});
    }
    Outcome outcome{step, alignColumns(facts)};
    if (const QString detail = step["detail"].toString(); !detail.isEmpty())
        outcome.text += '\n' + barred(detail);
    if (step.contains("findings"))
        outcome.text += '\n' + describeFindings(fromJsonArray<Finding>(step["findings"]));
    if (step["viewable"].toBool()) {
        const qint64 rows = TRY(call.count("--rows", 20));
        append(outcome, TRY(contentOutcome(client, step, rows)));
    }
    return outcome;
}

Result<Outcome> fileAsk(const Invocation& call)
{
    const QJsonObject ask
        = TRY(TRY(call.logIn())
                  .call("ask.file", {{"step", call.value("STEP")}, {"reason", call.value("--reason")}}));
    return Outcome{ask, QString("The administrators are asked for %1, as %2. The task itself gains nothing.")
                            .arg(visible(ask["address"].toString()), ask["id"].toString())};
}

Result<Outcome> listAsks(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list("ask.list")),
                       {"id", "state", "policy", "asker", "address", "reason", "answer"},
                       "There are no requests that you may see.");
}

Result<Outcome> closeAsk(const Invocation& call)
{
    return Outcome{
        TRY(TRY(call.logIn())
                .call("ask.close", {{"id", call.value("REQUEST")}, {"answer", call.value("--answer")}})),
        "It is closed. Only a new version of the policy allows an address."};
}

} // namespace

Commands timelineCommands()
{
    return {{"task steps", "List its calls, requests and refusals, in order", {kTaskArgument}, listSteps},
            {"task step",
             "Show one of those, with the page or download that was kept",
             {kStepArgument, {"--rows", Option::Optional, "How many rows or lines to show (20)", "N"}},
             showStep},
            {"request", "Requests to allow an address that was refused"},
            {"request add",
             "Ask an administrator",
             {kStepArgument, {"--reason", Option::Required, "Why it is needed", "R"}},
             fileAsk},
            {"request list", "List yours, or as an administrator everyone's", {}, listAsks},
            {"request close",
             "Answer one",
             {{"REQUEST", Option::Required, "Its id, from request list"},
              {"--answer", Option::Required, "What you did about it", "A"}},
             closeAsk}};
}

} // namespace countersign::cli
