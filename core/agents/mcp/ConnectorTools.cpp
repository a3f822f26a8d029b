#include "agents/mcp/ConnectorTools.h"

#include "agents/FileContent.h"
#include "api/Connectors.h"
#include "base/Json.h"
#include "base/WrittenNumbers.h"

#include <QJsonDocument>

namespace countersign::mcp {

namespace {

constexpr const char* kTaskArgument = "countersign_task";

/// The official clients refuse a whole list in which one schema has another shape than this.
QJsonObject schemaToOffer(const ToolDefinition& definition)
{
    QJsonObject schema = QJsonDocument::fromJson(definition.inputSchema.toUtf8()).object();
    QJsonObject properties = schema.value("properties").toObject();
    for (const QString& name : properties.keys()) {
        const QJsonValue property = properties.value(name);
        if (!property.isObject())
            properties[name] = property == false ? QJsonObject{{"not", QJsonObject()}} : QJsonObject();
    }
    properties[kTaskArgument] = QJsonObject{
        {"type", "string"},
        {"description",
         "The id of the open task that this is for, if you have several. It is not passed on."}};
    schema["type"] = "object";
    schema["properties"] = properties;
    if (schema.contains("required"))
        schema["required"] = toJsonArray(stringsOf(schema.value("required")));
    return schema;
}

QJsonObject describeOffered(const OfferedTool& tool)
{
    const ToolDefinition& definition = tool.definition;
    const QString how
        = tool.writes ? "A call is not made at once: it waits for a person to approve it. " : QString();
    QJsonObject json{{"name", offeredToolName(tool.connector, definition.name)},
                     {"description", how
                                         + QString("This is a tool of the server %1, which says of it: %2")
                                               .arg(tool.connector, definition.description)},
                     {"inputSchema", schemaToOffer(definition)},
                     {"annotations", QJsonObject{{"readOnlyHint", !tool.writes},
                                                 {"destructiveHint", tool.writes},
                                                 {"openWorldHint", true}}}};
    if (!definition.title.isEmpty())
        json["title"] = definition.title;
    return json;
}

Result<QJsonObject> resultOfRead(const CallOutcome& outcome)
{
    const QJsonDocument document = QJsonDocument::fromJson(wrapNumbers(outcome.result));
    if (!document.isObject())
        return fail(ErrorCode::NetworkFailed, "The server's result cannot be read.");
    QJsonObject result = document.object();
    QJsonArray content = result.value("content").toArray();
    if (outcome.source) {
        content.append(textBlock((outcome.isInSession ? "Countersign: a report of this task cites that as "
                                                      : "Countersign: no report can cite that, since it was "
                                                        "read outside any task. It is recorded as ")
                                 + *outcome.source));
        QJsonObject meta = result.value("_meta").toObject();
        meta["countersign/source"] = *outcome.source;
        result["_meta"] = meta;
    }
    result["content"] = content;
    return result;
}

} // namespace

bool namesConnectorTool(const QString& name)
{
    return name.contains(offeredToolName({}, {}));
}

Result<QJsonArray> connectorToolDescriptions(Client& client)
{
    QJsonArray descriptions;
    for (const OfferedTool& tool : TRY(client.list(ListTools())))
        descriptions.append(describeOffered(tool));
    return descriptions;
}

Result<QJsonObject> callConnectorTool(const ToolCall& call, const QString& name)
{
    const QDeadlineTimer deadline(kLongestCall);
    const TaskId task = TRY(call.arguments.text(kTaskArgument, ""));
    QJsonObject arguments = call.arguments.json();
    arguments.remove(kTaskArgument);
    const CallOutcome outcome
        = TRY(call.client.ask(CallTool{name, task}, unwrapNumbers(compactJson(arguments))));
    if (!outcome.artifact)
        return resultOfRead(outcome);
    return waitingAction(TRY(onceChecked(call, *outcome.artifact, deadline))).toJson();
}

} // namespace countersign::mcp
