#pragma once

#include "api/Policies.h"
#include "policy/Policy.h"

namespace countersign {

/// What a requester needs to know to keep within a policy.
Allowances allowancesOf(const Policy& rules);

} // namespace countersign
