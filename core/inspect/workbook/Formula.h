#pragma once

#include <string_view>

namespace countersign {

constexpr const char* kReachesOutside
    = "This formula can start a program, or send what is in the sheet to the network.";

/// Whether a formula starts a program, fetches something, or builds a link out of cells.
bool reachesOutside(std::string_view formula);
/// As OpenDocument writes it: `['file:///prices.ods'#$Sheet1.A1]`.
inline bool refersToAnotherFile(std::string_view formula)
{
    return formula.find("'#") != std::string_view::npos && formula.find("['") != std::string_view::npos;
}

} // namespace countersign
