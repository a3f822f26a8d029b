#pragma once

#include <string_view>

namespace countersign {

constexpr size_t kShortestSecret = 20;

/// What kind of key or token `text` seems to hold, such as "a GitHub token". Null if none.
const char* secretIn(std::string_view text);

} // namespace countersign
