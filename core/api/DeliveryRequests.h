#pragma once

#include "api/ArtifactView.h"

namespace countersign {

/// Its body is the signed approval.
struct RelayApproval {
    static constexpr const char* kName = "approval.relay";
    using Reply = DeliveryView;
};
DESCRIBE(RelayApproval)

struct GetDelivery {
    static constexpr const char* kName = "delivery.get";
    using Reply = DeliveryView;
    QString id;
};
DESCRIBE(GetDelivery, id)

struct ReconcileDelivery {
    static constexpr const char* kName = "delivery.reconcile";
    using Reply = DeliveryView;
    QString id;
};
DESCRIBE(ReconcileDelivery, id)

struct RetryDelivery {
    static constexpr const char* kName = "delivery.retry";
    using Reply = DeliveryView;
    QString id;
};
DESCRIBE(RetryDelivery, id)

/// Its body is the signed statement that it arrived, or was lost.
struct MarkDelivery {
    static constexpr const char* kName = "delivery.mark";
    using Reply = DeliveryView;
    QString id;
};
DESCRIBE(MarkDelivery, id)

} // namespace countersign
