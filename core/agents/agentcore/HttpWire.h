#pragma once

#include "agents/agentcore/HttpMessages.h"
#include "base/Time.h"

#include <QDeadlineTimer>
#include <QTcpSocket>

#include <memory>

namespace countersign::agentcore {

/// One client's connection. Every call blocks its own thread, and has a deadline.
class Wire {
public:
    static constexpr Duration kPatience = 10s;

    explicit Wire(std::unique_ptr<QTcpSocket> socket);

    bool isEncrypted() const;
    /// Whether another request begins in time.
    bool awaitRequest(Duration patience);
    /// Leaves the head's bytes unread, as a WebSocket's handshake needs them.
    Result<Request> peekHead();
    Result<> readBody(Request& request);

    void send(const Response& response);
    /// Sends the head of a successful event stream, and then a sign of life now and again, so that a client
    /// neither gives up nor tries again while code runs. `send` then adds the last frame.
    void keepStreamAlive(const QMap<QByteArray, QByteArray>& headers);
    bool isStreaming() const { return m_isStreaming; }

    /// Answers a request whose body has not been read, and ends the connection.
    void refuse(Response response);
    std::unique_ptr<QTcpSocket> release() { return std::move(m_socket); }

private:
    bool awaitBytes(const QDeadlineTimer& deadline);
    void write(const QByteArray& bytes);

    std::unique_ptr<QTcpSocket> m_socket;
    qint64 m_headBytes = 0;
    bool m_isStreaming = false;
    QDeadlineTimer m_nextSign;
};

} // namespace countersign::agentcore
