#pragma once

#include "gateway/Addresses.h"

#include <stop_token>

namespace countersign {

/// Asks the system's resolver, and gives up after a few seconds or once `stop` is requested.
Resolver systemResolver(const std::stop_token& stop);

} // namespace countersign
