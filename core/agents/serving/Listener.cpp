#include "agents/serving/Listener.h"

#include <QSslSocket>
#include <QUrl>

#include <unistd.h>

namespace countersign::serving {
namespace {

constexpr int kMaxConnections = 128;
constexpr Duration kIdleTime = 2min;

} // namespace

Listener::Listener(Address address, Serve serve)
    : m_address(std::move(address))
    , m_serve(std::move(serve))
{
    m_connections.setMaxThreadCount(kMaxConnections);
}

Result<QString> Listener::start()
{
    QUrl url;
    url.setScheme(m_address.tls() ? "https" : "http");
    url.setHost(m_address.host().toString());
    if (!listen(m_address.host(), m_address.port()))
        return fail(ErrorCode::Unreachable, QString("Cannot listen on port %1 of %2: %3.")
                                                .arg(m_address.port())
                                                .arg(url.host(), errorString()));
    url.setPort(serverPort());
    return url.toString();
}

void Listener::incomingConnection(qintptr descriptor)
{
    if (!m_connections.tryStart([this, descriptor] { converse(descriptor); }))
        ::close(static_cast<int>(descriptor));
}

void Listener::converse(qintptr descriptor)
{
    std::unique_ptr<QTcpSocket> socket
        = m_address.tls() ? std::make_unique<QSslSocket>() : std::make_unique<QTcpSocket>();
    if (!socket->setSocketDescriptor(descriptor)) {
        ::close(static_cast<int>(descriptor));
        return;
    }
    if (const auto& tls = m_address.tls()) {
        auto* secure = qobject_cast<QSslSocket*>(socket.get());
        secure->setSslConfiguration(*tls);
        secure->startServerEncryption();
        if (!secure->waitForEncrypted(Wire::kPatience.count()))
            return;
    }
    Wire wire(std::move(socket));
    // Only a client that has proved itself may stay idle for long.
    bool goesOn = wire.awaitRequest(Wire::kPatience) && m_serve(wire, Standing::Stranger);
    while (goesOn)
        goesOn = wire.awaitRequest(kIdleTime) && m_serve(wire, Standing::Known);
}

} // namespace countersign::serving
