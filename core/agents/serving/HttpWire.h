#pragma once

#include "agents/serving/HttpMessages.h"
#include "base/Time.h"

#include <QDeadlineTimer>
#include <QTcpSocket>

#include <memory>

namespace countersign::serving {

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
    /// Sends part of a successful response, after `headers` if it is the first. `send` then adds the last.
    void stream(const QMap<QByteArray, QByteArray>& headers, const QByteArray& piece);
    /// Whether a stream has yet to begin, or has been silent for so long that a client might give up.
    bool owesSignOfLife() const { return !m_isStreaming || m_nextSign.hasExpired(); }
    /// Does not wait.
    bool hasHungUp();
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

} // namespace countersign::serving
