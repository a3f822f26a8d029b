#include "agents/agentcore/AgentCoreServer.h"

#include "agents/agentcore/Routes.h"
#include "agents/agentcore/Signature.h"
#include "base/Limits.h"
#include "base/Units.h"

namespace countersign::agentcore {
namespace {

constexpr qint64 kMaxBodyBytes = 136 * kMiB; // The hosted service's 100 MB of file, in base64.
constexpr int kMaxBodyMiB = kMaxBodyBytes / kMiB;

} // namespace

Server::Server(Service& service, serving::Address address)
    : m_service(service)
    , m_roomForStrangers(kMaxBodyMiB)
    , m_roomForKnown(2 * kMaxBodyMiB)
    , m_listener(std::move(address), [this](Wire& wire, serving::Standing standing) {
        return serveRequest(wire, standing == serving::Standing::Known ? m_roomForKnown : m_roomForStrangers);
    })
{
}

bool Server::serveRequest(Wire& wire, QSemaphore& roomForBodies)
{
    const auto refuse = [&](const Response& response) {
        wire.refuse(response);
        return false;
    };
    auto request = wire.peekHead();
    if (!request)
        return refuse(refusalOf(request.error(), "CannotParse"));
    const auto signature = Signature::of(*request, m_service.keyId, systemTime());
    if (!signature)
        return refuse(refusalOf(signature.error()));
    if (request->bodyBytes > (request->isUpgrade ? 0 : kMaxBodyBytes))
        return refuse(refusalOf(
            Error{ErrorCode::Usage,
                  QString("A request's body can be %1 at most.").arg(describeSize(kMaxBodyBytes))}));

    const int room = static_cast<int>(request->bodyBytes / kMiB);
    if (!roomForBodies.tryAcquire(room, Wire::kPatience.count()))
        return refuse(throttled("Other large requests are under way."));
    const QSemaphoreReleaser releaser(roomForBodies, room);
    const auto whole = request->isUpgrade ? Result<>() : wire.readBody(*request);
    if (const auto sound
        = whole.and_then([&] { return signature->verify(*request, m_service.line.token()); });
        !sound)
        return refuse(refusalOf(sound.error(), "CannotParse"));
    return route(m_service, wire, *request, signature->region()) && request->keepsAlive;
}

} // namespace countersign::agentcore
