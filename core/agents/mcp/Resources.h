#pragma once

#include "client/Client.h"

namespace countersign::mcp {

// An agent's artifacts, as resources that a client can read and subscribe to. They say what list_artifacts
// does, and never hold a file's bytes.

QString uriOfArtifact(const QString& id);
/// Whether it has the form of one of these.
bool isResource(const QString& uri);

Result<QJsonArray> listResources(Client& client);
QJsonArray resourceTemplates();
/// As JSON. One that the agent may not see is not found.
Result<QByteArray> readResource(Client& client, const QString& uri);

} // namespace countersign::mcp
