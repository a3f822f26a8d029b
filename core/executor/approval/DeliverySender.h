#pragma once

#include "executor/CachedStore.h"
#include "executor/access/PathJudge.h"
#include "executor/connectors/Tokens.h"

namespace countersign {

/// What passes between the main thread and the worker that has one delivery in hand.
struct SendControls {
    Gate gate;
    std::stop_token stop; ///< This delivery is to stop.
    std::stop_token shutdown; ///< The executor is stopping, and waits only for a destination that answers.
    std::function<void()> stalled = [] {}; ///< Is called once, if a path falls silent.
};

/// All that a worker needs to send one delivery, to look for it, or to try its destination. Its calls are
/// slow.
class DeliverySender {
public:
    DeliverySender(const CachedStore& store, Outbound& outbound, Tokens& tokens,
                   const DeliveryRecord& delivery);

    DeliveryResult send(const SendControls& line) const;
    DeliveryResult look(const std::stop_token& shutdown) const;

private:
    Result<DeliveryRequest> loadedRequest() const;
    Result<> checkPlace(OutboundProcess& process, const std::stop_token& shutdown) const;

    Outbound& m_outbound;
    Result<Endpoint> m_endpoint; ///< Its request has the address and the artifact.
    Blobs m_blobs;
    Home m_home;
    TenantRecord m_tenant;
};

/// With the effect's secret, and no address or artifact yet.
Result<Endpoint> receiverOf(Tokens& tokens, const Policy& policy, const EffectRule& effect);

/// Tries the address and the secret, and sends no artifact. Slow.
Result<QString> tryDestination(Outbound& outbound, const Endpoint& receiver, const std::stop_token& shutdown);

} // namespace countersign
