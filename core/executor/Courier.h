#pragma once

#include "delivery/Destination.h"
#include "executor/Ledger.h"

namespace countersign {

/// All that a worker needs to send one delivery, or to look for it.
class Courier {
public:
    Courier(const Ledger& ledger, const DeliveryRecord& delivery);

    /// Both are slow.
    Landing send(const Gate& gate, const std::stop_token& stop) const;
    Landing look() const;

private:
    Result<std::unique_ptr<Destination>> open() const;

    Result<Parcel> m_parcel;
    Blobs m_blobs;
};

/// With the effect's secret, and nothing of any artifact yet.
Result<Parcel> emptyParcel(const Ledger& ledger, const Policy& policy, const EffectRule& effect,
                           const QString& address);

} // namespace countersign
