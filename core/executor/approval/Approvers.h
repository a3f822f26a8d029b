#pragma once

#include "executor/access/Access.h"

namespace countersign {

/// Whether the policy sends files somewhere, and yet too few people could approve those that this requester
/// asked for, whichever place was chosen. It is advice: each approval is judged when it is made.
bool lacksApprover(const Store& store, const Policy& policy, const Principal& requester);

} // namespace countersign
