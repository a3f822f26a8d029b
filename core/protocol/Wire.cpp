#include "protocol/Wire.h"

#include "platform/Waiting.h"

namespace countersign {

Wire::Wire(std::unique_ptr<QLocalSocket> socket)
    : m_socket(std::move(socket))
{
}

Wire::Wire(std::unique_ptr<QSslSocket> socket)
    : m_socket(std::move(socket))
{
    tls()->setSocketOption(QAbstractSocket::LowDelayOption, 1);
    tls()->setSocketOption(QAbstractSocket::KeepAliveOption, 1);
    watchForVanishedPeer(tls()->socketDescriptor());
}

QIODevice& Wire::device() const
{
    return std::visit([](const auto& socket) -> QIODevice& { return *socket; }, m_socket);
}

QSslSocket* Wire::tls() const
{
    return qobject_cast<QSslSocket*>(&device());
}

bool Wire::isConnected() const
{
    const auto isOpen = []<class Socket>(const std::unique_ptr<Socket>& socket) {
        return socket->state() == Socket::ConnectedState;
    };
    return !m_hasHungUp && std::visit(isOpen, m_socket);
}

qint64 Wire::unsentBytes() const
{
    return device().bytesToWrite() + (tls() ? tls()->encryptedBytesToWrite() : 0);
}

void Wire::send(const QByteArray& bytes) const
{
    if (isConnected())
        std::visit(
            [&](const auto& socket) {
                socket->write(bytes);
                socket->flush();
            },
            m_socket);
}

void Wire::await(const std::stop_token& stop, std::chrono::milliseconds longest) const
{
    // Qt's own wait cannot be interrupted, and a short one would wake an idle console all the time.
    awaitSocket(std::visit([](const auto& each) { return each->socketDescriptor(); }, m_socket), hasUnsent(),
                stop, longest);
    device().waitForReadyRead(0);
}

void Wire::limitReadAhead(qint64 bytes) const
{
    std::visit([=](const auto& socket) { socket->setReadBufferSize(bytes); }, m_socket);
}

void Wire::hangUp()
{
    m_hasHungUp = true;
    if (tls()) {
        tls()->disconnectFromHost();
        return;
    }
    // Only our half ends. A write to a closed local socket fails at once, and Qt then drops what is unread.
    QLocalSocket* socket = std::get<0>(m_socket).get();
    const auto endOnceSent = [socket] {
        if (socket->bytesToWrite() == 0)
            endSending(socket->socketDescriptor());
    };
    QObject::connect(socket, &QIODevice::bytesWritten, socket, endOnceSent);
    endOnceSent();
}

void Wire::onProgress(const QObject* owner, const std::function<void()>& act) const
{
    QObject::connect(&device(), &QIODevice::readyRead, owner, act);
    QObject::connect(&device(), &QIODevice::bytesWritten, owner, act);
    if (tls())
        QObject::connect(tls(), &QSslSocket::encryptedBytesWritten, owner, act);
}

void Wire::onClosed(const QObject* owner, const std::function<void()>& act) const
{
    std::visit(
        [&]<class Socket>(const std::unique_ptr<Socket>& socket) {
            QObject::connect(socket.get(), &Socket::disconnected, owner, act);
        },
        m_socket);
}

} // namespace countersign
