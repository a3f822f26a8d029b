#pragma once

#include "executor/Request.h"

namespace countersign {

/// The one way in. Checks the frame against the table of requests, then calls `respond` exactly once, now
/// or later.
void serveRequest(Executor& executor, Peer& peer, const Frame& frame, const Respond& respond);

} // namespace countersign
