#include "agents/mcp/Tool.h"
#include "base/Json.h"
#include "base/States.h"

#include <QThread>

namespace countersign::mcp {

namespace {

constexpr qsizetype kMaxShownFindings = 20;
constexpr unsigned long kCheckPollMs = 20;

QString nextStepFor(const QJsonObject& artifact)
{
    static const QMap<QString, QString> byState{
        {"checking", "It is being checked. Ask list_artifacts again shortly."},
        {"candidate",
         "It waits for a person to approve it, which may take hours. Do not wait: tell the user."},
        {"quarantined",
         "It cannot be approved. Mend what the findings say, and submit it again from an open task."},
        {"returned", "Mend what the reviewer says, and submit it again with this id as supersedes."},
        {"approved", "It was approved. Its deliveries say whether it has arrived."}};
    if (artifact["paused"].toBool())
        return "Work is paused, and it is held until a person resumes that. Tell the user.";
    return byState.value(artifact["state"].toString(), "Nothing more will happen to it.");
}

} // namespace

QJsonObject describeArtifact(const QJsonObject& artifact)
{
    QJsonObject json = pick(artifact, {"id", "task", "name", "state", "size", "sha256", "created",
                                       "asked_effect", "supersedes", "superseded_by", "decisions"});
    QJsonArray findings;
    for (const QJsonObject& finding : objectsOf(artifact["findings"])) {
        if (findings.size() < kMaxShownFindings)
            findings.append(pick(finding, {"code", "severity", "where", "message"}));
    }
    QJsonArray deliveries;
    for (const QJsonObject& delivery : objectsOf(artifact["deliveries"]))
        deliveries.append(pick(delivery, {"effect", "destination", "state"}));
    json["findings"] = findings;
    json["deliveries"] = deliveries;
    json["next"] = nextStepFor(artifact);
    return json;
}

Result<QJsonObject> describeOnceChecked(const ToolCall& call, const QString& id,
                                        const QDeadlineTimer& deadline)
{
    for (;;) {
        const QJsonObject artifact = TRY(call.client.call("artifact.get", {{"id", id}}));
        if (artifact["state"] != "checking" || deadline.hasExpired() || call.cancellation.stop_requested())
            return describeArtifact(artifact);
        QThread::msleep(kCheckPollMs);
    }
}

Result<ToolResult> submitArtifact(const ToolCall& call)
{
    const QDeadlineTimer deadline(kLongestCall);
    const QString path = TRY(call.arguments.text("path"));
    const QString supersedes = TRY(call.arguments.text("supersedes", ""));
    const QString id = TRY(TRY(call.task()).submit(path, supersedes));
    const QJsonObject artifact = TRY(describeOnceChecked(call, id, deadline));
    ToolResult result = ToolResult::of(artifact);
    result.isError = artifact["state"] == "quarantined";
    return result;
}

Result<ToolResult> requestDelivery(const ToolCall& call)
{
    const QString id = TRY(call.arguments.text("artifact"));
    const QString effect = TRY(call.arguments.text("effect"));
    return ToolResult::of(
        describeArtifact(TRY(call.client.call("artifact.ask", {{"id", id}, {"effect", effect}}))));
}

Result<ToolResult> listArtifacts(const ToolCall& call)
{
    const QString task = TRY(call.arguments.text("task", ""));
    const QString state = TRY(call.arguments.choice("state", allNames<ArtifactState>(), ""));
    const qint64 limit = TRY(call.arguments.number("limit", 1, 100, 20));
    QJsonArray found;
    TRY(call.client.forEachWhile("artifact.own", [&](const QJsonObject& artifact) {
        if ((task.isEmpty() || artifact["task"] == task) && (state.isEmpty() || artifact["state"] == state))
            found.append(describeArtifact(artifact));
        return found.size() < limit;
    }));
    return ToolResult::of({{"artifacts", found}});
}

} // namespace countersign::mcp
