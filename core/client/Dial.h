#pragma once

#include "platform/Home.h"
#include "protocol/Wire.h"

#include <stop_token>

namespace countersign {

constexpr int kStopCheckMs = 25;
Failure stoppedByCaller();

/// A connection to a home's executor, and to nothing that merely claims to be.
Result<Wire> dial(const Home& home, const std::stop_token& stop);
/// Returns once the executor of a home on this machine is listening.
Result<> startExecutor(const Home& home, const std::stop_token& stop = {});

} // namespace countersign
