#include "agents/AgentLine.h"
#include "agents/mcp/Tool.h"
#include "base/Limits.h"
#include "operations/Tasks.h"
#include "policy/Contract.h"

namespace countersign::mcp {

namespace {

constexpr qsizetype kPoliciesKeptWarm = 4;
constexpr qint64 kMaxLifeSeconds = Duration(24h * 365) / 1s;

QJsonObject describePolicy(const PolicyView& policy)
{
    QJsonObject json = encodeObject(policy.allows);
    json["name"] = policy.name;
    json["purpose"] = policy.purpose;
    json["inputs"] = encode(policy.inputs);
    json["network"] = describeNetwork(policy);
    return json;
}

/// Returns the path instead, if the executor is to read it from a granted folder.
Result<QString> sendInput(Client& client, const QString& policy, const Arguments& input)
{
    const QString name = TRY(input.text("name"));
    if (input.has("path"))
        return input.text("path");
    const File content = TRY(File::inMemory(TRY(input.content("text", "base64"))));
    const QString fileName = TRY(input.text("file_name", name));
    TRY(upload(client, UploadInput{{}, policy, {}, name}, fileName, content));
    return QString();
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
    for (const PolicyView& policy : TRY(call.client.list(ListPolicies()))) {
        if (policies.size() < kPoliciesKeptWarm) // A task is likely to follow.
            TRY(call.client.ask(PrepareSessions{policy.under()}));
        policies.append(describePolicy(policy));
    }
    if (policies.isEmpty())
        TRY(ownPolicy(call.client, {}));
    return ToolResult::of({{"policies", policies}});
}

Result<ToolResult> startTask(const ToolCall& call)
{
    const Arguments& given = call.arguments;
    const PolicyView policy = TRY(ownPolicy(call.client, TRY(given.text("policy", ""))));
    const QStringList& tools = policy.allows.tools;
    OpenSession request{policy.under(), tools.contains("code") ? "code" : tools.value(0, "code")};
    request.params = TRY(given.object("params")).json();
    request.title = TRY(given.text("title", ""));
    if (given.has("life_seconds"))
        request.narrowing.expires = TRY(given.number("life_seconds", 1, kMaxLifeSeconds)) * 1s;

    // On a connection of its own, so that a refusal half way leaves no input behind for the next task.
    std::optional<Client> uploader;
    if (given.has("inputs") && given.json()["inputs"] != QJsonValue(QJsonValue::Array)) {
        uploader = TRY(call.client.another());

        for (const Arguments& input : TRY(given.objects("inputs"))) {
            if (const QString path = TRY(sendInput(*uploader, policy.name, input)); input.has("path"))
                request.paths[input.json()["name"].toString()] = path;
        }
    }
    const SessionView opened = TRY((uploader ? *uploader : call.client).ask(request));
    if (call.cancellation.stop_requested()) // Nobody will learn its id.
        TRY(call.client.ask(CloseSession{opened.task}));
    QJsonObject facts = pick(opened, &SessionView::task, &SessionView::expires);
    facts["policy"] = describePolicy(policy);
    return ToolResult::of(facts);
}

Result<ToolResult> listTasks(const ToolCall& call)
{
    QJsonArray open;
    for (const SessionView& task : TRY(call.client.list(ListSessions{.open = true})))
        open.append(pick(task, &SessionView::task, &SessionView::policy, &SessionView::created,
                         &SessionView::expires));
    return ToolResult::of({{"tasks", open}});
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
