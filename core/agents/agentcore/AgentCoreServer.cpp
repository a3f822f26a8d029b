#include "agents/agentcore/AgentCoreServer.h"

#include "agents/agentcore/Routes.h"
#include "agents/agentcore/Signature.h"
#include "base/Limits.h"
#include "base/Units.h"

#include <QSslSocket>
#include <QUrl>

#include <unistd.h>

namespace countersign::agentcore {
namespace {

constexpr int kMaxConnections = 128;
constexpr qint64 kMaxBodyBytes = 136 * kMiB; // The hosted service's 100 MB of file, in base64.
constexpr int kMaxBodyMiB = kMaxBodyBytes / kMiB;
constexpr Duration kIdleTime = 2min;

} // namespace

Server::Server(Service& service, Address address)
    : m_service(service)
    , m_address(std::move(address))
    , m_roomForStrangers(kMaxBodyMiB)
    , m_roomForKnown(2 * kMaxBodyMiB)
{
    m_connections.setMaxThreadCount(kMaxConnections);
}

Result<QString> Server::start()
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

void Server::incomingConnection(qintptr descriptor)
{
    if (!m_connections.tryStart([this, descriptor] { converse(descriptor); }))
        ::close(static_cast<int>(descriptor));
}

void Server::converse(qintptr descriptor)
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
    // Only a client that has signed a request may stay idle for long.
    bool goesOn = wire.awaitRequest(Wire::kPatience) && serveRequest(wire, m_roomForStrangers);
    while (goesOn)
        goesOn = wire.awaitRequest(kIdleTime) && serveRequest(wire, m_roomForKnown);
}

bool Server::serveRequest(Wire& wire, QSemaphore& roomForBodies)
{
    const auto refuse = [&](const Response& response) {
        wire.refuse(response);
        return false;
    };
    auto request = wire.peekHead();
    if (!request)
        return refuse(Response::of(request.error(), "CannotParse"));
    const auto signature = Signature::of(*request, m_service.keyId, systemTime());
    if (!signature)
        return refuse(Response::of(signature.error()));
    if (request->bodyBytes > (request->isUpgrade ? 0 : kMaxBodyBytes))
        return refuse(Response::of(
            Error{ErrorCode::Usage,
                  QString("A request's body can be %1 at most.").arg(describeSize(kMaxBodyBytes))}));

    const int room = static_cast<int>(request->bodyBytes / kMiB);
    if (!roomForBodies.tryAcquire(room, Wire::kPatience.count()))
        return refuse(Response::throttled("Other large requests are under way."));
    const QSemaphoreReleaser releaser(roomForBodies, room);
    const auto whole = request->isUpgrade ? Result<>() : wire.readBody(*request);
    if (const auto sound
        = whole.and_then([&] { return signature->verify(*request, m_service.line.token()); });
        !sound)
        return refuse(Response::of(sound.error(), "CannotParse"));
    return route(m_service, wire, *request, signature->region()) && request->keepsAlive;
}

} // namespace countersign::agentcore
