#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "base/Units.h"
#include "operations/Pauses.h"
#include "operations/Tasks.h"

#include <unistd.h>

namespace countersign::cli {
namespace {

Result<QString> describeTask(const QJsonObject& task)
{
    QStringList parts{barred(task["stdout"].toString()), barred(task["stderr"].toString())};
    parts.removeAll(QString());
    if (!parts.isEmpty())
        parts.prepend("The task printed:");

    QString ending = task["task"].toString() + ' ' + task["state"].toString() + '.';
    if (task.contains("error"))
        ending
            += QString(" %1: %2").arg(task["error"]["code"].toString(), task["error"]["message"].toString());
    else if (task["state"] == "failed")
        ending += QString(" Its exit code was %1.").arg(task["exit_code"].toInt());
    if (task["output_withheld"].toBool())
        ending += " What it printed is not shared with you.";
    if (task.contains("warning"))
        ending += ' ' + task["warning"].toString();
    if (task.contains("untrusted"))
        ending += ' ' + task["untrusted"].toString();
    parts.append(ending);
    for (const ArtifactView& artifact : TRY(decode<std::vector<ArtifactView>>(task["artifacts"].toArray())))
        parts.append('\n' + describeArtifact(artifact));
    return parts.join('\n');
}

Result<Outcome> runTask(const Invocation& call)
{
    TaskRequest request{.policy = call.value("--policy"),
                        .tenant = call.value("--tenant"),
                        .scriptPath = call.value("SCRIPT"),
                        .narrowing = {.urls = call.values("--url")},
                        .supersedes = call.value("--supersedes")};
    request.inputPaths = TRY(call.pairs("--input"));
    const auto parameters = TRY(call.pairs("--param"));
    for (auto parameter = parameters.begin(); parameter != parameters.end(); ++parameter)
        request.parameters[parameter.key()] = *parameter;
    if (call.has("--expires"))
        request.narrowing.expires = TRY(parseDuration(call.value("--expires")));

    Client client = TRY(call.logIn());
    return followTask(client, TRY(startTask(client, request)));
}

Result<Outcome> runSubmit(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString task = TRY(submitFile(client, call.value("--policy"), call.value("--tenant"),
                                        call.value("FILE"), call.value("--supersedes")));
    return decode<ArtifactView>(TRY(awaitTask(client, task)).value("artifacts")[0]).map(checkedOutcome);
}

Result<Outcome> listTasks(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list("task.list")),
                       {"task", "state", "policy", "requester", "created"},
                       "There are no tasks that you may see.");
}

Result<Outcome> showTask(const Invocation& call)
{
    const QJsonObject task = TRY(TRY(call.logIn()).call("task.get", {{"id", call.value("TASK")}}));
    if (!call.has("--script"))
        return Outcome{task, TRY(describeTask(task))};
    // In a file or a pipe it stands alone, and is wanted as it is.
    return Outcome{task,
                   ::isatty(STDOUT_FILENO) ? barred(task["script"].toString()) : task["script"].toString()};
}

Result<Outcome> stopTask(const Invocation& call)
{
    Client client = TRY(call.logIn());
    if (const QJsonObject running = TRY(client.call("task.get", {{"id", call.value("TASK")}}));
        running["state"] == "running")
        say(describeTaskStop(running["session"].toBool()));
    TRY(client.call("task.cancel", {{"id", call.value("TASK")}}));
    const QJsonObject task = TRY(awaitTask(client, call.value("TASK")));
    return Outcome{task, TRY(describeTask(task))};
}

} // namespace

Result<Outcome> followTask(Client& client, const QString& id)
{
    say("Started " + id);
    const QJsonObject task = TRY(awaitTask(client, id));
    Outcome outcome{task, TRY(describeTask(task))};
    if (task["state"] == "failed")
        outcome.status = ExitStatus::Failed;
    else if (std::ranges::any_of(objectsOf(task["artifacts"]),
                                 [](const QJsonObject& a) { return a["state"] == "quarantined"; }))
        outcome.status = ExitStatus::Refused;
    return outcome;
}

Commands taskCommands()
{
    return {{"run",
             "Run a script in a cell, and check the files that it leaves in outputs/",
             {{"SCRIPT", Option::Required, "A .py, .sh or .js file"},
              {"--policy", Option::Required, "The policy to run under", "P"},
              {"--input", Option::Repeated, "A file for one of the policy's inputs. It appears in inputs/",
               "NAME=FILE"},
              {"--param", Option::Repeated, "Reaches the script in inputs/params.json", "NAME=VALUE"},
              {"--url", Option::Repeated, "Narrow the policy's network rules to this", "URL"},
              {"--expires", Option::Optional, "Shorten the task's life, as in 90s or 15m", "D"},
              kSupersedesOption,
              kTenantOption},
             runTask},
            {"submit",
             "Bring in a file that was made elsewhere, and check it",
             {{"FILE", Option::Required, "Its name says which of the policy's artifacts it is"},
              {"--policy", Option::Required, "The policy to check it under", "P"},
              kSupersedesOption,
              kTenantOption},
             runSubmit},
            {"task", "Tasks that have run or are running"},
            {"task list", "List them, newest first", {}, listTasks},
            {"task show",
             "Show how one ended, what it printed and what it made",
             {kTaskArgument, {"--script", Option::Flag, "Show its code instead"}},
             showTask},
            {"task stop", "End one now. What it has left in outputs/ is kept", {kTaskArgument}, stopTask}};
}

} // namespace countersign::cli
