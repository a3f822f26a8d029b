#include "agents/mcp/Tool.h"

#include "agents/FileContent.h"
#include "base/Json.h"
#include "platform/File.h"

#include <QJsonDocument>

namespace countersign::mcp {

ToolResult ToolResult::of(const QJsonObject& facts)
{
    return ToolResult{.facts = facts}.addText(QString::fromUtf8(compactJson(facts)));
}

ToolResult ToolResult::of(const Error& error)
{
    return ToolResult{.facts = {{"error", error.toJson()}}, .isError = true}.addText(nameOf(error.code) + ": "
                                                                                     + error.message);
}

ToolResult& ToolResult::addText(const QString& text)
{
    if (!text.isEmpty())
        content.append(textBlock(text));
    return *this;
}

ToolResult& ToolResult::addImage(const QByteArray& png)
{
    content.append(imageBlock(png));
    return *this;
}

QJsonObject ToolResult::toJson() const
{
    QJsonObject json{{"content", content}, {"isError", isError}};
    if (!facts.isEmpty())
        json["structuredContent"] = facts;
    return json;
}

Result<RemoteSession> ToolCall::task() const
{
    return RemoteSession(client, TRY(arguments.text("task")));
}

QJsonArray toolDescriptions()
{
    static const QJsonArray tools = QJsonDocument::fromJson(resourceFile("agents/mcp-tools.json")).array();
    return tools;
}

Tool toolNamed(const QString& name)
{
    static const QMap<QString, Tool> tools{{"list_policies", listPolicies},
                                           {"start_task", startTask},
                                           {"list_tasks", listTasks},
                                           {"end_task", endTask},
                                           {"run_code", runCode},
                                           {"get_output", getOutput},
                                           {"interrupt", interrupt},
                                           {"write_file", writeFile},
                                           {"read_file", readFile},
                                           {"list_files", listFiles},
                                           {"remove_file", removeFile},
                                           {"browse", browse},
                                           {"submit_artifact", submitArtifact},
                                           {"request_delivery", requestDelivery},
                                           {"compose_mail", composeMail},
                                           {"request_address", requestAddress},
                                           {"get_artifact", getArtifact},
                                           {"list_artifacts", listArtifacts}};
    return tools.value(name);
}

Result<> checkArgumentNames(const QString& tool, const Arguments& arguments)
{
    QStringList known;
    for (const QJsonObject& described : objectsOf(toolDescriptions())) {
        if (described["name"] == tool)
            known = described["inputSchema"]["properties"].toObject().keys();
    }
    for (const QString& name : arguments.names()) {
        if (!known.contains(name))
            return fail(ErrorCode::Usage,
                        QString("%1 has no argument \"%2\". It takes: %3.")
                            .arg(tool, name.left(80), known.isEmpty() ? "none" : known.join(", ")));
    }
    return {};
}

} // namespace countersign::mcp
