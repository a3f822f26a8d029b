#pragma once

#include "agents/mcp/Tool.h"

namespace countersign::mcp {

// Other servers' tools, which the executor calls. What those servers say is untrusted.

/// Whether it has the form of such a tool's name. Only the executor knows whether there is one.
bool namesConnectorTool(const QString& name);

/// Those that the agent may call now, as tools/list gives them.
Result<QJsonArray> connectorToolDescriptions(Client& client);

/// The whole result: for a read the server's own, and for a write the artifact that waits.
Result<QJsonObject> callConnectorTool(const ToolCall& call, const QString& name);

} // namespace countersign::mcp
