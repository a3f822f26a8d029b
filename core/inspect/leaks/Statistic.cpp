#include "inspect/leaks/Statistic.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace countersign {
namespace {

double quantileOf(std::span<const double> sorted, size_t percent)
{
    const size_t hundredths = (sorted.size() - 1) * percent;
    const size_t below = hundredths / 100;
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                     static_cast<double>(hundredths % 100) / 100);
}

} // namespace

GroupValues::GroupValues(std::vector<double> values)
    : sorted(std::move(values))
{
    boost::sort::pdqsort(sorted.begin(), sorted.end());
    sum = static_cast<double>(std::accumulate(sorted.begin(), sorted.end(), 0.0L));
    nonZero = std::ssize(sorted) - std::ranges::count(sorted, 0.0);
}

const std::vector<Statistic>& Statistic::all()
{
    static const std::vector<Statistic> statistics = [] {
        using enum Kind;
        std::vector<Statistic> list{{Count}, {Sum}, {Mean}, {Median}, {Minimum}, {Maximum}};
        for (const int share : {25, 75, 10, 90, 5, 95, 1, 99, 20, 80, 30, 70, 40, 60})
            list.push_back({Quantile, share});
        return list;
    }();
    return statistics;
}

double Statistic::of(const GroupValues& values) const
{
    const std::span<const double> sorted = values.sorted;
    if (sorted.empty())
        return 0;
    switch (kind) {
    case Kind::Count:
        return static_cast<double>(sorted.size());
    case Kind::Sum:
        return values.sum;
    case Kind::Mean:
        return values.sum / static_cast<double>(sorted.size());
    case Kind::Median:
        return quantileOf(sorted, 50);
    case Kind::Minimum:
        return sorted.front();
    case Kind::Maximum:
        return sorted.back();
    case Kind::Quantile:
        break;
    }
    return quantileOf(sorted, static_cast<size_t>(percent));
}

} // namespace countersign
