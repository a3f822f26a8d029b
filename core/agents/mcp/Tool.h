#pragma once

#include "agents/Arguments.h"
#include "operations/RemoteSession.h"

#include <QDeadlineTimer>

namespace countersign::mcp {

/// Clients give up on a request after a minute, so no tool waits for longer than this.
constexpr Duration kLongestCall = 45s;

/// What a tool says to the model.
struct ToolResult {
    QJsonArray content;
    QJsonObject facts; ///< For programs. Whatever matters here is also in the content.
    bool isError = false;

    /// Facts that read well enough as they are.
    static ToolResult of(const QJsonObject& facts);
    static ToolResult of(const Error& error);
    ToolResult& addText(const QString& text);
    ToolResult& addImage(const QByteArray& png);
    QJsonObject toJson() const;
};

struct ToolCall {
    Client& client;
    Arguments arguments;
    std::stop_token cancellation;
    /// Tells a client that asked to hear of progress. The text may be empty.
    std::function<void(const QString&)> report;

    /// The one that the argument `task` names.
    Result<RemoteSession> task() const;
};

using Tool = Result<ToolResult> (*)(const ToolCall&);

/// resources/agents/mcp-tools.json describes these to the model. None approves, and none waits on a person.
QJsonArray toolDescriptions();
/// Null if there is none of that name.
Tool toolNamed(const QString& name);
/// A slip in a name would otherwise pass for an argument left out.
Result<> checkArgumentNames(const QString& tool, const Arguments& arguments);

Result<ToolResult> listPolicies(const ToolCall& call);
Result<ToolResult> startTask(const ToolCall& call);
Result<ToolResult> listTasks(const ToolCall& call);
Result<ToolResult> endTask(const ToolCall& call);
Result<ToolResult> requestAddress(const ToolCall& call);

Result<ToolResult> runCode(const ToolCall& call);
Result<ToolResult> getOutput(const ToolCall& call);
Result<ToolResult> interrupt(const ToolCall& call);

Result<ToolResult> writeFile(const ToolCall& call);
Result<ToolResult> readFile(const ToolCall& call);
Result<ToolResult> listFiles(const ToolCall& call);
Result<ToolResult> removeFile(const ToolCall& call);

Result<ToolResult> browse(const ToolCall& call);

Result<ToolResult> submitArtifact(const ToolCall& call);
Result<ToolResult> requestDelivery(const ToolCall& call);
Result<ToolResult> getArtifact(const ToolCall& call);
Result<ToolResult> listArtifacts(const ToolCall& call);

Result<ToolResult> composeMail(const ToolCall& call);

/// What the network is open to under a policy, in a sentence.
QString describeNetwork(const PolicyView& policy);
/// An artifact as a model needs it, with what it should do next.
QJsonObject describeArtifact(const ArtifactView& artifact);
/// The same for a mail or a call that has just been handed in, which a model could take for done.
ToolResult waitingAction(const ArtifactView& artifact);
/// Once it has been checked, or the call's time is up.
Result<ArtifactView> onceChecked(const ToolCall& call, const ArtifactId& id, const QDeadlineTimer& deadline);
/// Only these fields, where it has them.
template <class View, class... Field>
QJsonObject pick(const View& view, Field... fields)
{
    QJsonObject picked;
    (picked.insert(codec::keyOf<View>(fields), encode(view.*fields)), ...);
    return picked;
}

} // namespace countersign::mcp
