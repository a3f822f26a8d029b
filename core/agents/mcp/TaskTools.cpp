#include "agents/AgentLine.h"
#include "agents/mcp/Tool.h"
#include "base/Json.h"
#include "base/Limits.h"
#include "operations/Tasks.h"
#include "policy/Contract.h"

namespace countersign::mcp {

namespace {

constexpr qsizetype kPoliciesKeptWarm = 4;
constexpr qint64 kMaxLifeSeconds = Duration(24h * 365) / 1s;

QJsonObject describePolicy(const QJsonObject& policy)
{
    QJsonObject json = policy["allows"].toObject();
    for (const char* field : {"name", "purpose", "inputs"})
        json[field] = policy[field];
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
    TRY(uploadInput(client, {{"policy", policy}, {"input", name}}, fileName, content));
    return QString();
}

} // namespace

QString describeNetwork(const QJsonObject& policy)
{
    const QStringList rules = stringsOf(policy["network"]);
    return rules.isEmpty() ? "The network is closed."
                           : "Only these requests are allowed: " + rules.join("; ");
}

Result<ToolResult> listPolicies(const ToolCall& call)
{
    QJsonArray policies;
    for (const QJsonObject& policy : objectsOf(TRY(call.client.list("policy.list")))) {
        if (policies.size() < kPoliciesKeptWarm) // A task is likely to follow.
            TRY(call.client.call("session.prepare", {{"policy", policy["name"]}}));
        policies.append(describePolicy(policy));
    }
    if (policies.isEmpty())
        TRY(ownPolicy(call.client, {}));
    return ToolResult::of({{"policies", policies}});
}

Result<ToolResult> startTask(const ToolCall& call)
{
    const Arguments& given = call.arguments;
    const QJsonObject policy = TRY(ownPolicy(call.client, TRY(given.text("policy", ""))));
    const QString name = policy["name"].toString();
    const QStringList tools = stringsOf(policy["allows"]["tools"]);
    QJsonObject request{{"policy", name}, {"tool", tools.contains("code") ? "code" : tools.value(0, "code")}};
    request["params"] = TRY(given.object("params")).json();
    if (given.has("life_seconds")) {
        const Duration life = TRY(given.number("life_seconds", 1, kMaxLifeSeconds)) * 1s;
        request["narrowing"] = Narrowing{.expires = life}.toJson();
    }

    // On a connection of its own, so that a refusal half way leaves no input behind for the next task.
    std::optional<Client> uploader;
    if (given.has("inputs") && given.json()["inputs"] != QJsonValue(QJsonValue::Array)) {
        uploader = TRY(call.client.another());
        QJsonObject paths;
        for (const Arguments& input : TRY(given.objects("inputs"))) {
            if (const QString path = TRY(sendInput(*uploader, name, input)); input.has("path"))
                paths[input.json()["name"].toString()] = path;
        }
        request["paths"] = paths;
    }
    QJsonObject facts
        = pick(TRY((uploader ? *uploader : call.client).call("session.open", request)), {"task", "expires"});
    if (call.cancellation.stop_requested()) // Nobody will learn its id.
        TRY(call.client.call("session.close", facts));
    facts["policy"] = describePolicy(policy);
    return ToolResult::of(facts);
}

Result<ToolResult> listTasks(const ToolCall& call)
{
    QJsonArray open;
    for (const QJsonObject& task : objectsOf(TRY(call.client.list("session.list", {{"open", true}}))))
        open.append(pick(task, {"task", "policy", "created", "expires"}));
    return ToolResult::of({{"tasks", open}});
}

Result<ToolResult> endTask(const ToolCall& call)
{
    const QDeadlineTimer deadline(kLongestCall);
    const QJsonObject task = TRY(TRY(call.task()).close());
    QJsonArray artifacts;
    for (const QJsonObject& artifact : objectsOf(task["artifacts"]))
        artifacts.append(TRY(describeOnceChecked(call, artifact["id"].toString(), deadline)));
    QJsonObject facts = pick(task, {"task", "state", "error"});
    facts["artifacts"] = artifacts;
    ToolResult result = ToolResult::of(facts);
    result.isError = task["state"] != "succeeded";
    return result;
}

} // namespace countersign::mcp
