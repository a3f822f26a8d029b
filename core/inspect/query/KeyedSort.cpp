#include "inspect/query/KeyedSort.h"

#include "inspect/table/BothCores.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace countersign {

namespace {

/// From the lowest digit up, passing over the bits in which no keys differ.
void sortByRadix(std::span<Keyed> rows, std::span<Keyed> spare)
{
    constexpr int kDigitBits = 11;
    quint64 differing = 0;
    for (const Keyed& each : rows)
        differing |= each.key ^ rows.front().key;

    std::span<Keyed> from = rows;
    for (int shift = 0; differing != 0; differing >>= kDigitBits, shift += kDigitBits) {
        shift += std::countr_zero(differing);
        differing >>= std::countr_zero(differing);
        const auto digitOf
            = [shift](const Keyed& each) { return each.key >> shift & ((1U << kDigitBits) - 1); };
        std::array<RowNumber, size_t{1} << kDigitBits> places{};
        for (const Keyed& each : from)
            ++places[digitOf(each)];
        std::exclusive_scan(places.begin(), places.end(), places.begin(), RowNumber{0});
        for (const Keyed& each : from)
            spare[places[digitOf(each)]++] = each;
        std::swap(from, spare);
    }
    if (from.data() != rows.data())
        std::ranges::copy(from, rows.begin());
}

} // namespace

void sortKeyed(std::span<Keyed> rows)
{
    constexpr size_t kRowsWorthARadix = 2000;
    if (std::ranges::is_sorted(rows, {}, &Keyed::key))
        return;
    if (rows.size() < kRowsWorthARadix) {
        std::ranges::stable_sort(rows, {}, &Keyed::key);
        return;
    }
    std::vector<Keyed> halves(rows.begin(), rows.end());
    inHalves(rows.size(), [&](size_t begin, size_t end) {
        sortByRadix(std::span(halves).subspan(begin, end - begin), rows.subspan(begin, end - begin));
    });
    const auto middle = halves.begin() + std::ssize(halves) / 2;
    std::ranges::merge(halves.begin(), middle, middle, halves.end(), rows.begin(), {}, &Keyed::key,
                       &Keyed::key);
}

quint64 keyOfNumber(double number)
{
    constexpr quint64 kSign = quint64{1} << 63;
    const auto bits = std::bit_cast<quint64>(number + 0.0); // Adding turns -0 into 0.
    return (bits & kSign) != 0 ? ~bits : bits | kSign;
}

} // namespace countersign
