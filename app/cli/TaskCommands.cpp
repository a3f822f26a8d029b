#include "Format.h"
#include "Terminal.h"
#include "base/Text.h"
#include "base/Units.h"
#include "operations/Pauses.h"
#include "operations/Tasks.h"

#include <unistd.h>

namespace countersign::cli {
namespace {

QString describeTask(const TaskView& task)
{
    QStringList parts{barred(task.standardOutput), barred(task.standardError)};
    parts.removeAll(QString());
    if (!parts.isEmpty())
        parts.prepend("The task printed:");

    QString ending = task.task + ' ' + nameOf(task.state) + '.';
    if (task.error)
        ending += QString(" %1: %2").arg(nameOf(task.error->code), task.error->message);
    else if (task.state == TaskState::Failed)
        ending += QString(" Its exit code was %1.").arg(orEmpty(task.exitCode));
    if (task.outputWithheld)
        ending += " What it printed is not shared with you.";
    if (task.rehearsal)
        ending += " This was a rehearsal on made-up data. The same code runs on the real data, for reviewers "
                  "only.";
    for (const QString& difference : orEmpty(task.differences))
        ending += ' ' + visible(difference);
    if (task.warning)
        ending += ' ' + *task.warning;
    if (task.untrusted)
        ending += ' ' + *task.untrusted;
    parts.append(ending);
    for (const ArtifactView& artifact : task.artifacts)
        parts.append('\n' + describeArtifact(artifact));
    return parts.join('\n');
}

Result<Outcome> runTask(const Invocation& call)
{
    TaskRequest request{.policy = call.value("--policy"),
                        .tenant = call.value("--tenant"),
                        .scriptPath = call.value("SCRIPT"),
                        .narrowing = {.urls = call.values("--url")},
                        .supersedes = call.value("--supersedes"),
                        .title = call.value("--title"),
                        .resumed = call.value("--resume")};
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
    const TaskId task
        = TRY(submitFile(client, call.value("--policy"), call.value("--tenant"), call.value("FILE"),
                         call.value("--supersedes"), call.value("--title")));
    const TaskView ended = TRY(awaitTask(client, task));
    if (ended.artifacts.empty())
        return fail(ErrorCode::RoleMissing, "It was submitted, but you may no longer see it.");
    return checkedOutcome(ended.artifacts.front());
}

Result<Outcome> listTasks(const Invocation& call)
{
    const ListTasks wanted{.search = call.value("--search")};
    return listOutcome(TRY(TRY(call.logIn()).list(wanted)),
                       wanted.search.isEmpty() ? "There are no tasks that you may see." : "No task matches.",
                       &TaskSummary::task, &TaskSummary::state, &TaskSummary::policy, &TaskSummary::requester,
                       &TaskSummary::created, &TaskSummary::title);
}

Result<Outcome> showTask(const Invocation& call)
{
    const TaskView task = TRY(TRY(call.logIn()).ask(GetTask{call.value("TASK")}));
    if (!call.has("--script"))
        return Outcome{encode(task), "Title: " + visible(task.title) + '\n' + describeTask(task)};
    // In a file or a pipe it stands alone, and is wanted as it is.
    return Outcome{encode(task), ::isatty(STDOUT_FILENO) ? barred(task.script) : task.script};
}

Result<Outcome> stopTask(const Invocation& call)
{
    Client client = TRY(call.logIn());
    if (const TaskView running = TRY(client.ask(GetTask{call.value("TASK")}));
        running.state == TaskState::Running)
        say(describeTaskStop(running.session));
    TRY(client.ask(CancelTask{call.value("TASK")}));
    const TaskView task = TRY(awaitTask(client, call.value("TASK")));
    return Outcome{encode(task), describeTask(task)};
}

} // namespace

Result<Outcome> followTask(Client& client, const TaskId& id)
{
    say("Started " + id);
    const TaskView task = TRY(awaitTask(client, id));
    Outcome outcome{encode(task), describeTask(task)};
    if (task.state == TaskState::Failed)
        outcome.status = ExitStatus::Failed;
    else if (std::ranges::count(task.artifacts, ArtifactState::Quarantined, &ArtifactView::state) > 0)
        outcome.status = ExitStatus::Refused;
    return outcome;
}

Commands taskCommands()
{
    return {{"run",
             "Run a script in a cell, and check the files that it leaves in outputs/",
             {{"SCRIPT", Option::Required, "A .py, .sh or .js file"},
              {"--policy", Option::Required, "The policy to run under", "P"},
              {"--input", Option::Repeated,
               "A file for one of the policy's inputs, or an approved artifact's id. It appears in inputs/",
               "NAME=FILE"},
              {"--resume", Option::Optional,
               "Give it an earlier task's inputs, and that one's files in inputs/earlier/", "TASK"},
              {"--param", Option::Repeated, "Reaches the script in inputs/params.json", "NAME=VALUE"},
              {"--url", Option::Repeated, "Narrow the policy's network rules to this", "URL"},
              {"--expires", Option::Optional, "Shorten the task's life, as in 90s or 15m", "D"},
              kTitleOption,
              kSupersedesOption,
              kTenantOption},
             runTask},
            {"submit",
             "Bring in a file that was made elsewhere, and check it",
             {{"FILE", Option::Required, "Its name says which of the policy's artifacts it is"},
              {"--policy", Option::Required, "The policy to check it under", "P"},
              kTitleOption,
              kSupersedesOption,
              kTenantOption},
             runSubmit},
            {"task", "Tasks that have run or are running"},
            {"task list",
             "List them, newest first",
             {{"--search", Option::Optional,
               "Words, from:NAME, policy:NAME, or is:running, done, failed or preview", "WORDS"}},
             listTasks},
            {"task show",
             "Show how one ended, what it printed and what it made",
             {kTaskArgument, {"--script", Option::Flag, "Show its code instead"}},
             showTask},
            {"task stop", "End one now. What it has left in outputs/ is kept", {kTaskArgument}, stopTask}};
}

} // namespace countersign::cli
