#pragma once

#include "agents/Arguments.h"
#include "operations/RemoteSession.h"

namespace countersign::agentcore {

/// One use of one of Code Interpreter's tools.
struct ToolCall {
    RemoteSession task;
    Arguments arguments;
    std::function<void()> working; ///< To be called while a long one goes on.
    std::function<void(qint64 job)> leftRunning;
    bool sendsFigures = false;
};

/// Each gives the payload of a result event.
Result<QJsonObject> executeCode(const ToolCall& call);
Result<QJsonObject> executeCommand(const ToolCall& call);
Result<QJsonObject> startCommandExecution(const ToolCall& call);
Result<QJsonObject> getTask(const ToolCall& call);
Result<QJsonObject> stopTask(const ToolCall& call);

Result<QJsonObject> writeFiles(const ToolCall& call);
Result<QJsonObject> readFiles(const ToolCall& call);
Result<QJsonObject> listFiles(const ToolCall& call);
Result<QJsonObject> removeFiles(const ToolCall& call);

/// A payload with one block of text.
QJsonObject textResult(const QString& text, bool isError = false);

} // namespace countersign::agentcore
