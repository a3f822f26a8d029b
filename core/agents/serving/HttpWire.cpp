#include "agents/serving/HttpWire.h"

#include "base/Limits.h"
#include "base/Units.h"

#include <QDateTime>
#include <QLocale>
#include <QSslSocket>

namespace countersign::serving {
namespace {

constexpr qint64 kMaxHeadBytes = 16 * kKiB;
constexpr qint64 kSlowestBytesPerSecond = 256 * kKiB;
constexpr Duration kSignOfLifeInterval = 15s;

QDeadlineTimer deadlineFor(qint64 bytes)
{
    return QDeadlineTimer(Wire::kPatience + bytes / kSlowestBytesPerSecond * 1s);
}

QByteArray headOf(int status, QMap<QByteArray, QByteArray> headers)
{
    // Clients correct their clocks by this.
    headers["Date"] = QLocale::c()
                          .toString(QDateTime::currentDateTimeUtc(), "ddd, dd MMM yyyy HH:mm:ss 'GMT'")
                          .toLatin1();
    QByteArray head = "HTTP/1.1 " + QByteArray::number(status) + (status < 300 ? " OK\r\n" : " Error\r\n");
    for (auto header = headers.cbegin(); header != headers.cend(); ++header)
        head += header.key() + ": " + *header + "\r\n";
    return head + "\r\n";
}

/// An empty one would end the body.
QByteArray chunkOf(const QByteArray& bytes)
{
    if (bytes.isEmpty())
        return {};
    return QByteArray::number(bytes.size(), 16) + "\r\n" + bytes + "\r\n";
}

} // namespace

Wire::Wire(std::unique_ptr<QTcpSocket> socket)
    : m_socket(std::move(socket))
{
    m_socket->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    m_socket->setReadBufferSize(kChunkBytes);
}

bool Wire::isEncrypted() const
{
    return qobject_cast<QSslSocket*>(m_socket.get()) != nullptr;
}

bool Wire::awaitRequest(Duration patience)
{
    return m_socket->bytesAvailable() > 0 || awaitBytes(QDeadlineTimer(patience));
}

Result<Request> Wire::peekHead()
{
    const QDeadlineTimer deadline(kPatience);
    for (;;) {
        const QByteArray start = m_socket->peek(kMaxHeadBytes);
        if (const qsizetype end = start.indexOf("\r\n\r\n"); end >= 0) {
            m_headBytes = end + 4;
            return Request::parseHead(start.first(m_headBytes));
        }
        if (start.size() == kMaxHeadBytes)
            return fail(ErrorCode::Usage,
                        QString("A request's headers can be %1 at most.").arg(describeSize(kMaxHeadBytes)));
        if (start.startsWith('\x16'))
            return fail(ErrorCode::Usage, "This server was started without TLS.");
        if (!awaitBytes(deadline))
            return fail(ErrorCode::Usage, "The request's headers did not arrive in time.");
    }
}

Result<> Wire::readBody(Request& request)
{
    m_socket->skip(m_headBytes);
    if (request.headers.value("expect").toLower() == "100-continue")
        write("HTTP/1.1 100 Continue\r\n\r\n");
    request.body.reserve(request.bodyBytes);
    for (QDeadlineTimer deadline(kPatience); request.body.size() < request.bodyBytes;) {
        if (m_socket->bytesAvailable() == 0 && !awaitBytes(deadline))
            return fail(ErrorCode::Usage, "The request's body did not arrive in time.");
        const qint64 had = request.body.size();
        request.body += m_socket->read(std::min(m_socket->bytesAvailable(), request.bodyBytes - had));
        if (request.body.size() / kMiB > had / kMiB) // A trickle earns no more time.
            deadline.setRemainingTime(kPatience);
    }
    return {};
}

void Wire::send(const Response& response)
{
    if (std::exchange(m_isStreaming, false)) {
        write(chunkOf(response.body) + "0\r\n\r\n");
        return;
    }
    auto headers = response.headers;
    headers["Content-Length"] = QByteArray::number(response.body.size());
    write(headOf(response.status, headers) + response.body);
}

void Wire::stream(const QMap<QByteArray, QByteArray>& headers, const QByteArray& piece)
{
    auto chunked = headers;
    chunked["Transfer-Encoding"] = "chunked";
    write((std::exchange(m_isStreaming, true) ? QByteArray() : headOf(200, chunked)) + chunkOf(piece));
    m_nextSign.setRemainingTime(kSignOfLifeInterval);
}

bool Wire::hasHungUp()
{
    if (m_socket->state() == QAbstractSocket::ConnectedState
        && m_socket->bytesAvailable() < m_socket->readBufferSize())
        m_socket->waitForReadyRead(0);
    return m_socket->state() != QAbstractSocket::ConnectedState;
}

void Wire::refuse(Response response)
{
    response.headers["Connection"] = "close";
    send(response);
    // To close with bytes unread would reset the connection, and the client would never see why.
    const QDeadlineTimer deadline(kPatience);
    while (awaitBytes(std::min(deadline, QDeadlineTimer(250ms))) || m_socket->bytesAvailable() > 0)
        m_socket->skip(m_socket->bytesAvailable());
}

bool Wire::awaitBytes(const QDeadlineTimer& deadline)
{
    return !deadline.hasExpired() && m_socket->state() == QAbstractSocket::ConnectedState
           && m_socket->bytesAvailable() < m_socket->readBufferSize()
           && m_socket->waitForReadyRead(static_cast<int>(deadline.remainingTime()));
}

/// A client that has gone is no error: what it asked for goes on, and its next try gets the answer.
void Wire::write(const QByteArray& bytes)
{
    if (m_socket->state() != QAbstractSocket::ConnectedState)
        return;
    const QDeadlineTimer deadline = deadlineFor(bytes.size());
    const auto* secure = qobject_cast<QSslSocket*>(m_socket.get());
    m_socket->write(bytes);
    m_socket->flush();
    while (m_socket->bytesToWrite() > 0 || (secure && secure->encryptedBytesToWrite() > 0)) {
        if (deadline.hasExpired()
            || !m_socket->waitForBytesWritten(static_cast<int>(deadline.remainingTime()))) {
            m_socket->abort();
            return;
        }
    }
}

} // namespace countersign::serving
