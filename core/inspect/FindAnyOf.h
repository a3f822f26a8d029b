#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace countersign {

/// Where the first of the `wanted` bytes stands in `text`, or its size. It takes sixteen bytes at a time.
inline size_t findAnyOf(std::string_view text, std::same_as<char> auto... wanted)
{
    static_assert(std::endian::native == std::endian::little);
    using Lanes [[gnu::vector_size(16)]] = char;
    size_t at = 0;
    for (Lanes lanes; at + sizeof lanes <= text.size(); at += sizeof lanes) {
        std::memcpy(&lanes, text.data() + at, sizeof lanes);
        const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(((lanes == wanted) | ...));
        if ((low | high) != 0)
            return at + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
    }
    while (at < text.size() && ((text[at] != wanted) && ...))
        ++at;
    return at;
}

} // namespace countersign
