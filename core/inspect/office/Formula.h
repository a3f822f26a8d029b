#pragma once

#include <string_view>

namespace countersign {

constexpr const char* kReachesOutside
    = "This formula can start a program, or send what is in the sheet to the network.";

/// Whether a formula starts a program, fetches something, or builds a link out of cells.
bool reachesOutside(std::string_view formula);

} // namespace countersign
