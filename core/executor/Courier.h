#pragma once

#include "executor/Grants.h"
#include "executor/Ledger.h"

namespace countersign {

/// What passes between the main thread and the worker that has one delivery in hand.
struct CourierLine {
    Gate gate;
    std::stop_token stop; ///< This delivery is to stop.
    std::stop_token shutdown; ///< The executor is stopping, and waits only for a destination that answers.
    std::function<void()> stalled = [] {}; ///< Is called once, if a path falls silent.
};

/// All that a worker needs to send one delivery, to look for it, or to try its destination. Its calls are
/// slow.
class Courier {
public:
    Courier(const Ledger& ledger, Outbound& outbound, const DeliveryRecord& delivery);

    Landing send(const CourierLine& line) const;
    Landing look(const std::stop_token& shutdown) const;

private:
    Result<Parcel> loadedParcel() const;
    Result<> checkPlace(OutboundProcess& process, const std::stop_token& shutdown) const;

    Outbound& m_outbound;
    Result<Parcel> m_parcel;
    Blobs m_blobs;
    Home m_home;
    TenantRecord m_tenant;
};

/// With the effect's secret, and no address or artifact yet.
Result<Parcel> emptyParcel(const Ledger& ledger, const Policy& policy, const EffectRule& effect);

/// Tries the address and the secret, and sends no artifact. Slow.
Result<QString> tryDestination(Outbound& outbound, const Parcel& parcel, const std::stop_token& shutdown);

} // namespace countersign
