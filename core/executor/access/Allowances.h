#pragma once

#include "api/Policies.h"
#include "policy/Policy.h"
#include "sandbox/CellImage.h"

namespace countersign {

/// What a requester needs to know to keep within a policy.
Allowances allowancesOf(const Policy& rules, const std::optional<CellImage>& image);

} // namespace countersign
