#pragma once

#include "gateway/Messages.h"
#include "policy/Policy.h"

namespace countersign {

/// A request of the browser's that may wait for approval, since the policy has an effect at its address.
struct PortalForm {
    QString effect;
    QString fileName;

    static std::optional<PortalForm> of(const WebRequest& request, const Policy& terms);
};

/// The origins at which a policy has such effects.
QStringList portalsOf(const Policy& terms);

} // namespace countersign
