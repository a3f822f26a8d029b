#include "Command.h"
#include "Content.h"
#include "Format.h"
#include "Terminal.h"
#include "api/Tasks.h"
#include "base/Text.h"

namespace countersign::cli {

namespace {

constexpr Option kStepArgument{"STEP", Option::Required, "Its id, from task steps"};

Result<Outcome> listSteps(const Invocation& call)
{
    Client client = TRY(call.logIn());
    return listOutcome(TRY(client.list(ListSteps{.task = call.value("TASK"), .all = true})),
                       "This task made no call or request.", &StepView::id, &StepView::kind, &StepView::state,
                       &StepView::status, &StepView::action, &StepView::target);
}

Result<Outcome> showStep(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const StepView step = TRY(client.ask(GetStep{call.value("STEP")}));
    Rows facts{{"kind", nameOf(step.kind)},
               {"action", orEmpty(step.action)},
               {"target", step.target},
               {"state", nameOf(step.state)},
               {"status", step.status == 0 ? QString() : QString::number(step.status)},
               {"location", orEmpty(step.location)},
               {"time", formatTime(step.time)},
               {"name", orEmpty(step.name)},
               {"sha256", encode(step.sha256).toString()}};
    std::erase_if(facts, [](const QStringList& fact) { return fact.back().isEmpty(); });

    Outcome outcome{encode(step), alignColumns(facts)};
    if (const QString detail = orEmpty(step.detail); !detail.isEmpty())
        outcome.text += "\ndetail\n" + barred(detail);
    if (step.findings)
        outcome.text += '\n' + describeFindings(*step.findings);
    if (orEmpty(step.viewable)) {
        const qint64 rows = TRY(call.count("--rows", 20));
        append(outcome, TRY(contentOutcome(client, RemoteFile{{step.id}}, {}, rows)));
    }
    return outcome;
}

} // namespace

Commands timelineCommands()
{
    return {{"task steps", "List its calls, requests and refusals, in order", {kTaskArgument}, listSteps},
            {"task step",
             "Show one of those, with the page or download that was kept",
             {kStepArgument, {"--rows", Option::Optional, "How many rows or lines to show (20)", "N"}},
             showStep}};
}

} // namespace countersign::cli
