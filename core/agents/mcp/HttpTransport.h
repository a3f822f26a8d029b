#pragma once

#include "agents/mcp/HttpChecks.h"
#include "agents/mcp/HttpSessions.h"
#include "agents/mcp/McpServer.h"
#include "agents/serving/Listener.h"

#include <QSemaphore>

namespace countersign::mcp {

/// Streamable HTTP, for any number of clients that hold one agent's token.
class HttpTransport {
public:
    HttpTransport(AgentLine& line, serving::Address address);

    /// Returns the endpoint's URL. Connections are then taken while this thread's event loop runs.
    Result<QString> start();

private:
    bool serveRequest(serving::Wire& wire);
    /// Each of these answers on the wire, unless it gives an error.
    Admitted<> route(serving::Wire& wire, const serving::Request& request);
    Admitted<> postInSession(serving::Wire& wire, const serving::Request& request, const Message& message);
    Admitted<> postWithoutSession(serving::Wire& wire, const serving::Request& request,
                                  const Message& message);
    void tellUnasked(serving::Wire& wire, const HttpSession& session);
    void endSession(serving::Wire& wire, const HttpSession& session);

    Admitted<HttpSession> sessionOf(const serving::Request& request);
    void answer(serving::Wire& wire, const Message& message,
                const std::shared_ptr<Conversation>& conversation, const QByteArray& sessionId = {});

    const QString m_token;
    QSemaphore m_roomForBodies; ///< In whole MiB.
    HttpSessions m_sessions;
    Server m_server;
    serving::Listener m_listener;
};

} // namespace countersign::mcp
