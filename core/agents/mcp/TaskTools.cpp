#include "agents/AgentLine.h"
#include "agents/mcp/Tool.h"
#include "base/Limits.h"
#include "operations/Tasks.h"
#include "policy/Contract.h"

namespace countersign::mcp {

namespace {

constexpr qsizetype kPoliciesKeptWarm = 4;
constexpr qint64 kMaxLifeSeconds = Duration(24h * 365) / 1s;

constexpr qsizetype kEndedTasksListed = 5;
constexpr const char* kRehearsalNote
    = "The real data is kept from you. You work on made-up inputs with the same columns and types, and see "
      "all that "
      "happens to them. Each call is also made on the real inputs, and reviewers get the files from that "
      "run. So work "
      "out every figure, name and conclusion in code: never copy one from what you see here into a file, and "
      "do not "
      "count on these rows' number, values or groups, or on there being no blanks.";

QJsonObject describePolicy(const PolicyView& policy)
{
    QJsonObject json = encodeObject(policy.allows);
    json.remove("libraries"); // They are the same for every policy.
    json["name"] = policy.name;
    json["purpose"] = policy.purpose;
    json["inputs"] = encode(policy.inputs);
    json["network"] = describeNetwork(policy);
    return json;
}

/// Sends its content, or says in the request where the executor is to find it.
Result<> addInput(Client& client, const Arguments& input, OpenSession& request)
{
    const QString name = TRY(input.text("name"));
    if (input.has("artifact")) {
        request.carried.artifacts[name] = TRY(input.text("artifact"));
    } else if (input.has("path")) {
        request.paths[name] = TRY(input.text("path"));
    } else {
        const File content = TRY(File::inMemory(TRY(input.content("text", "base64"))));
        const QString fileName = TRY(input.text("file_name", name));
        TRY(upload(client, UploadInput{{}, request.policy, {}, name}, fileName, content));
    }
    return {};
}

} // namespace

QString describeNetwork(const PolicyView& policy)
{
    const QStringList& rules = policy.network;
    return rules.isEmpty() ? "The network is closed."
                           : "Only these requests are allowed: " + rules.join("; ");
}

Result<ToolResult> listPolicies(const ToolCall& call)
{
    QJsonArray policies;
    QStringList libraries;
    for (const PolicyView& policy : TRY(call.client.list(ListPolicies()))) {
        if (policies.size() < kPoliciesKeptWarm) // A task is likely to follow.
            TRY(call.client.ask(PrepareSessions{policy.under()}));
        policies.append(describePolicy(policy));
        libraries = libraries.isEmpty() ? policy.allows.libraries : libraries;
    }
    if (policies.isEmpty())
        TRY(ownPolicy(call.client, {}));
    return ToolResult::of({{"policies", policies}, {"libraries", encode(libraries)}});
}

Result<ToolResult> startTask(const ToolCall& call)
{
    const Arguments& given = call.arguments;
    const PolicyView policy = TRY(ownPolicy(call.client, TRY(given.text("policy", ""))));
    const QStringList& tools = policy.allows.tools;
    OpenSession request{policy.under(), tools.contains("code") ? "code" : tools.value(0, "code")};
    request.params = TRY(given.object("params")).json();
    request.title = TRY(given.text("title", ""));
    request.carried.resumed = TRY(given.text("resume", ""));
    if (given.has("life_seconds"))
        request.narrowing.expires = TRY(given.number("life_seconds", 1, kMaxLifeSeconds)) * 1s;

    // On a connection of its own, so that a refusal half way leaves no input behind for the next task.
    std::optional<Client> uploader;
    if (given.has("inputs") && given.json()["inputs"] != QJsonValue(QJsonValue::Array)) {
        uploader = TRY(call.client.another());

        for (const Arguments& input : TRY(given.objects("inputs")))
            TRY(addInput(*uploader, input, request));
    }
    const SessionView opened = TRY((uploader ? *uploader : call.client).ask(request));
    if (call.cancellation.stop_requested()) // Nobody will learn its id.
        TRY(call.client.ask(CloseSession{opened.task}));
    QJsonObject facts = pick(opened, &SessionView::task, &SessionView::expires, &SessionView::inputs);
    facts["policy"] = describePolicy(policy);
    facts["libraries"] = encode(policy.allows.libraries);
    if (opened.rehearsal)
        facts["rehearsal"] = kRehearsalNote;
    return ToolResult::of(facts);
}

Result<ToolResult> listTasks(const ToolCall& call)
{
    QJsonArray open;
    for (const SessionView& task : TRY(call.client.list(ListSessions{.open = true})))
        open.append(pick(task, &SessionView::task, &SessionView::policy, &SessionView::created,
                         &SessionView::expires));
    QJsonArray ended;
    TRY(call.client.forEach(ListSessions(), [&](const SessionView& task) {
        if (task.ended) {
            QJsonObject facts = pick(task, &SessionView::task, &SessionView::policy, &SessionView::ended);
            facts["why"] = task.error ? task.error->message : "You ended it.";
            ended.append(facts);
        }
        return ended.size() < kEndedTasksListed;
    }));
    return ToolResult::of({{"tasks", open}, {"ended", ended}});
}

Result<ToolResult> requestAddress(const ToolCall& call)
{
    const PolicyView policy = TRY(ownPolicy(call.client, TRY(call.arguments.text("policy", ""))));
    const QString url = TRY(call.arguments.text("url"));
    const QString reason = TRY(call.arguments.text("reason"));
    const AskView asked = TRY(call.client.ask(AskAdministrator{{}, reason, url, policy.name, policy.tenant}));
    QJsonObject facts = pick(asked, &AskView::id, &AskView::address, &AskView::state);
    facts["next"]
        = "An administrator decides, which may take hours. Do not wait: tell the user. Once it is allowed, "
          "list_policies shows it, and a new task can reach it.";
    return ToolResult::of(facts);
}

Result<ToolResult> endTask(const ToolCall& call)
{
    const QDeadlineTimer deadline(kLongestCall);
    const TaskView task = TRY(TRY(call.task()).close());
    QJsonArray artifacts;
    for (const ArtifactView& artifact : task.artifacts)
        artifacts.append(describeArtifact(TRY(onceChecked(call, artifact.id, deadline))));
    QJsonObject facts = pick(task, &TaskView::task, &TaskView::state, &TaskView::error);
    facts["artifacts"] = artifacts;
    ToolResult result = ToolResult::of(facts);
    result.isError = task.state != TaskState::Succeeded;
    return result;
}

} // namespace countersign::mcp
