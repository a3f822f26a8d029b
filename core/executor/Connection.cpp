#include "executor/Connection.h"

#include "executor/RequestTable.h"

#include <QPointer>

namespace countersign {

Connection::Connection(Executor& executor, QLocalSocket* socket, QObject* parent)
    : QObject(parent)
    , m_executor(executor)
    , m_socket(socket)
{
    m_socket->setParent(this);
    m_socket->setReadBufferSize(kChunkBytes);
    connect(m_socket, &QLocalSocket::readyRead, this, &Connection::serveNext);
    connect(m_socket, &QLocalSocket::bytesWritten, this, &Connection::serveNextSoon);
    connect(m_socket, &QLocalSocket::disconnected, this, &QObject::deleteLater);
}

void Connection::announce(const QString& tenant)
{
    if (!m_peer.isSubscribed || m_owesEvent)
        return;
    const auto viewer = m_executor.ledger.store().principal(m_peer.principalId);
    m_owesEvent = viewer
                  && (tenant.isEmpty() || viewer->isOperator() || !viewer->isActive()
                      || viewer->tenants().contains(tenant));
    serveNextSoon();
}

void Connection::serveNext()
{
    if (m_isServing || m_socket->bytesToWrite() > 0 || m_socket->state() != QLocalSocket::ConnectedState)
        return;
    if (std::exchange(m_owesEvent, false))
        m_socket->write(Frame{{{"event", "changed"}}, {}}.encode());

    auto frame = m_decoder.next();
    if (frame && !*frame) {
        m_decoder.add(m_socket->readAll());
        frame = m_decoder.next();
    }
    if (!frame) {
        reply(Failure(frame.error()));
        m_socket->disconnectFromServer();
    } else if (const std::optional<Frame>& request = *frame) {
        m_isServing = true;
        serveRequest(m_executor, m_peer, *request, {[self = QPointer(this)](const Result<Frame>& answer) {
                         if (self)
                             self->reply(answer);
                     }});
    }
}

void Connection::reply(const Result<Frame>& answer)
{
    const auto encoded = [](const Result<Frame>& r) {
        return (r ? Frame{{{"result", r->header}}, r->body} : Frame{{{"error", r.error().toJson()}}})
            .encode();
    };
    QByteArray bytes = encoded(answer);
    if (bytes.size() > kMaxFrameBytes)
        bytes = encoded(fail(ErrorCode::LimitOutput, "The answer is too large to send."));
    m_socket->write(bytes);
    m_socket->flush();
    m_isServing = false;
}

void Connection::serveNextSoon()
{
    QMetaObject::invokeMethod(this, &Connection::serveNext, Qt::QueuedConnection);
}

} // namespace countersign
