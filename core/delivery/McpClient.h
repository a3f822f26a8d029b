#pragma once

#include "delivery/HttpCall.h"

#include <QJsonObject>

namespace countersign {

/// What one request of MCP's came to.
struct McpAnswer {
    HttpAnswer http;
    /// JSON-RPC's response to it, if one came whole. A tool's has been through `wrapNumbers`.
    QJsonObject message;

    bool hasResult() const { return message["result"].isObject(); }
    QJsonObject result() const { return message["result"].toObject(); }
    /// Why it has no result. That quotes nothing that the server said.
    Error failure() const;
};

/// A session with another server, over MCP's Streamable HTTP. It has the handshake where the server does, and
/// otherwise speaks the revision that has none. It offers the server nothing: no sampling, roots or
/// questions.
class McpClient {
public:
    McpClient(DeliveryRequest request, std::stop_token stop);
    /// Tells the server that the session is over.
    ~McpClient();
    Q_DISABLE_COPY_MOVE(McpClient)

    /// Whether it can serve that one too.
    bool isFor(const DeliveryRequest& request) const;

    Result<std::vector<ToolDefinition>> listTools();
    /// For a tool that only reads, which may therefore be asked twice.
    Result<McpAnswer> read(const QString& tool, const QByteArray& arguments);
    /// Once, on a connection of its own.
    Result<McpAnswer> write(const QString& tool, const QByteArray& arguments, const Gate& gate);

private:
    Result<> open();
    Result<McpAnswer> askSafely(const QByteArray& method, const QByteArray& members,
                                const QString& tool = {});
    /// `members` are those of its params, as JSON without the braces.
    McpAnswer ask(const QByteArray& method, QByteArray members, const QString& tool = {},
                  const Gate& gate = {});
    HttpCall callTo(const QByteArray& method) const;

    DeliveryRequest m_request;
    std::stop_token m_stop;
    CurlConnections m_connections = makeCurlConnections();
    QByteArray m_revision; ///< Empty until it is open.
    QByteArray m_session;
    qint64 m_lastId = 0;
};

} // namespace countersign
