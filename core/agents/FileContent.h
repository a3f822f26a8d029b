#pragma once

#include <QJsonObject>

#include <optional>

namespace countersign {

/// The blocks of a tool's result, which MCP and AgentCore spell alike.
QJsonObject textBlock(const QString& text);
QJsonObject imageBlock(const QByteArray& png);

/// With its byte-order mark, if it has one. None unless the bytes would be the same after a journey as a JSON
/// string.
std::optional<QString> plainTextOf(const QByteArray& bytes);

} // namespace countersign
