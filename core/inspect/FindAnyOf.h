#pragma once

#include <QtEndian>

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <string_view>

namespace countersign {

using ByteLanes [[gnu::vector_size(16)]] = char;

/// A bit for each of the sixteen bytes that is one of the `wanted`, the first byte's lowest.
[[gnu::always_inline]] inline unsigned maskOfAny(ByteLanes lanes, std::same_as<char> auto... wanted)
{
    static_assert(std::endian::native == std::endian::little);
    const auto found = std::bit_cast<ByteLanes>(((lanes == wanted) | ...));
#ifdef __SSE2__
    return __builtin_ia32_pmovmskb128(found);
#else
    const auto [low, high] = std::bit_cast<std::array<quint64, 2>>(found);
    const auto gathered = [](quint64 flags) {
        return static_cast<unsigned>((flags & 0x0101010101010101) * 0x0102040810204080 >> 56);
    };
    return gathered(low) | gathered(high) << 8;
#endif
}

/// The same for the sixteen at `text`.
[[gnu::always_inline]] inline unsigned maskOfAny(const char* text, std::same_as<char> auto... wanted)
{
    return maskOfAny(qFromUnaligned<ByteLanes>(text), wanted...);
}

/// Where the first of the `wanted` bytes stands in `text`, or its size. It takes sixteen bytes at a time.
inline size_t findAnyOf(std::string_view text, std::same_as<char> auto... wanted)
{
    constexpr size_t kLanes = sizeof(ByteLanes);
    const char* const bytes = text.data();
    const size_t size = text.size();
    const auto firstIn = [](unsigned mask) -> size_t { return std::countr_zero(mask | 1U << kLanes); };
    // A short text is taken as two pieces that overlap, since a loop's end would be mispredicted.
    const auto findInEnds = [&]<class Piece>(Piece) {
        using Pieces [[gnu::vector_size(16)]] = Piece;
        const size_t last = size - sizeof(Piece);
        const Pieces ends{qFromUnaligned<Piece>(bytes), qFromUnaligned<Piece>(bytes + last)};
        const size_t place = firstIn(maskOfAny(std::bit_cast<ByteLanes>(ends), wanted...));
        return place < sizeof(Piece) ? place : std::min(last + place - sizeof(Piece), size);
    };

    size_t at = 0;
    if (size >= kLanes) {
        for (; at + kLanes < size; at += kLanes) {
            if (const unsigned mask = maskOfAny(bytes + at, wanted...))
                return at + firstIn(mask);
        }
        return size - kLanes + firstIn(maskOfAny(bytes + size - kLanes, wanted...));
    }
    if (size >= sizeof(quint64))
        return findInEnds(quint64());
    if (size >= sizeof(quint32))
        return findInEnds(quint32());
    while (at < size && ((text[at] != wanted) && ...))
        ++at;
    return at;
}

} // namespace countersign
