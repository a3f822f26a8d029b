#include "inspect/leaks/NumberColumns.h"

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>

namespace countersign {
namespace {

using Numbers = std::span<const double>;

constexpr size_t kFewestInSeries = 4;
constexpr double kEnoughEvidence = 12; // As a logarithm: odds of 160,000 to 1.
constexpr double kShareThatAgrees = 0.95; // Of a true copy, which may have a total or a stray number in it.
constexpr double kMostStrays = 0.2;

constexpr auto kRoundingUnits = std::to_array<double>(
    {1e7, 5e6, 1e6, 5e5, 1e5, 5e4, 1e4, 5000, 1000, 500, 100, 50, 10, 5, 1, 0.5, 0.1, 0.05, 0.01});

/// One way of rounding. A number comes from those that lie between `from` and `to` units away.
struct Rounding {
    double unit;
    double from;
    double to;

    bool gives(double shown, double exact) const
    {
        return exact >= shown + from * unit && exact <= shown + to * unit;
    }

    Numbers sourcesOf(double shown, Numbers sorted) const
    {
        const auto first = std::ranges::lower_bound(sorted, shown + from * unit);
        if (first == sorted.end() || !gives(shown, *first))
            return {};
        return {first, std::upper_bound(first, sorted.end(), shown + to * unit)};
    }
};

std::array<Rounding, 3> roundingsTo(double unit)
{
    constexpr double kHair = 1e-6;
    return {{{unit, -0.5 - kHair, 0.5 + kHair}, {unit, -kHair, 1 - kHair}, {unit, kHair - 1, kHair}}};
}

/// Whether it holds of all but a few. It stops once it cannot.
template <class Holds>
bool holdsOfMost(size_t count, Holds holds)
{
    auto strays = static_cast<size_t>(kMostStrays * static_cast<double>(count));
    for (size_t at = 0; at < count; ++at) {
        if (!holds(at) && strays-- == 0)
            return false;
    }
    return true;
}

std::optional<double> unitOfSeries(Numbers series)
{
    for (const double unit : kRoundingUnits) {
        if (holdsOfMost(series.size(), [&](size_t at) {
                const double units = series[at] / unit;
                return units >= 0.5 && std::abs(units - std::round(units)) < 1e-6;
            }))
            return unit;
    }
    return std::nullopt;
}

double evidenceOf(bool agrees, double chance)
{
    return std::log(agrees ? kShareThatAgrees / chance : (1 - kShareThatAgrees) / (1 - chance));
}

/// Row for row. Two series that only rise agree for that reason alone.
bool followsRows(Numbers series, Numbers rows, Numbers sorted, const Rounding& rounding)
{
    const size_t count = std::min(series.size(), rows.size());
    if (std::ranges::is_sorted(series) || std::ranges::is_sorted(series, std::greater())
        || !holdsOfMost(count, [&](size_t at) { return rounding.gives(series[at], rows[at]); }))
        return false;
    double evidence = 0;
    for (size_t at = 0; at < count; ++at) {
        const auto alike = static_cast<double>(rounding.sourcesOf(series[at], sorted).size());
        evidence += evidenceOf(rounding.gives(series[at], rows[at]),
                               (alike + 0.5) / static_cast<double>(sorted.size() + 1));
    }
    return evidence >= kEnoughEvidence;
}

/// Every row, in any order. Numbers that only count up by ones or tens are a scale.
bool hasEveryRow(Numbers ordered, Numbers distinct, Numbers sorted, const Rounding& rounding)
{
    constexpr size_t kFewestDistinct = 8;
    const auto isUneven
        = [&](double a, double b) { return std::abs(b - a - ordered[1] + ordered[0]) > 1e-6; };
    return distinct.size() >= kFewestDistinct
           && std::ranges::equal(ordered, sorted, [&](double a, double b) { return rounding.gives(a, b); })
           && std::ranges::adjacent_find(ordered, isUneven) != ordered.end();
}

/// How often a number like this one has a source: one near it, or one as round, or one with the same ending.
double chanceOfSource(double shown, Numbers sorted, const Rounding& rounding)
{
    constexpr int kNeighbours = 10;
    constexpr int kFewestNeighbours = 4;
    std::optional<double> highest;
    for (const double step : kRoundingUnits) {
        int tried = 0;
        int found = 0;
        for (int away = -kNeighbours; away <= kNeighbours && step >= rounding.unit; ++away) {
            const double other = shown + away * step;
            if (away == 0 || other < sorted.front() || other > sorted.back())
                continue;
            ++tried;
            found += rounding.sourcesOf(other, sorted).empty() ? 0 : 1;
        }
        if (tried >= kFewestNeighbours)
            highest = std::max(highest.value_or(0), (found + 0.5) / (tried + 1));
    }
    return highest.value_or(1);
}

/// Some of the rows, in any order, where the column leaves enough gaps to tell.
bool keepsToRows(Numbers distinct, Numbers sorted, const Rounding& rounding)
{
    constexpr size_t kMostWeighed = 200;
    constexpr double kTooLikely = 0.75;
    const auto hasSource = [&](size_t at) { return !rounding.sourcesOf(distinct[at], sorted).empty(); };
    if (!holdsOfMost(distinct.size(), hasSource))
        return false;
    double evidence = 0;
    for (size_t at = 0; at < distinct.size(); at += distinct.size() / kMostWeighed + 1) {
        if (const double chance = chanceOfSource(distinct[at], sorted, rounding); chance < kTooLikely)
            evidence += evidenceOf(hasSource(at), chance);
    }
    return evidence >= kEnoughEvidence;
}

} // namespace

void NumberColumns::Column::add(double number)
{
    least = rows.empty() ? number : std::min(least, number);
    most = std::max(most, number);
    rows.own().push_back(number);
}

void NumberColumns::Column::sort()
{
    if (!sorted.empty())
        return;
    sorted = rows;
    boost::sort::pdqsort(sorted.begin(), sorted.end());
}

void NumberColumns::Column::pack(Packer& packer)
{
    sort();
    packer(rows, sorted, least, most);
}

void NumberColumns::pack(Packer& packer)
{
    m_packedFree = FlatArray(std::exchange(m_free, {}));
    boost::sort::pdqsort(m_packedFree.begin(), m_packedFree.end());
    packer(m_columns, m_packedFree);
}

void NumberColumns::addFree(double number)
{
    if (!isEmpty())
        m_free.push_back(number);
}

std::optional<quint16> NumberColumns::originOf(const std::vector<double>& series)
{
    constexpr double kMargin = 1.1;
    std::vector<double> within;
    for (auto& [origin, column] : m_columns) {
        for (const double scale : {1, 1000}) {
            within.clear();
            for (const double number : series) {
                if (number * scale >= column.least / kMargin && number * scale <= column.most * kMargin)
                    within.push_back(number * scale);
            }
            if (within.size() >= kFewestInSeries && isRoundedFrom(within, column))
                return origin;
        }
    }
    return std::nullopt;
}

bool NumberColumns::isRoundedFrom(const std::vector<double>& series, Column& column)
{
    std::vector<double> ordered = series;
    boost::sort::pdqsort(ordered.begin(), ordered.end());
    std::vector<double> distinct;
    std::ranges::unique_copy(ordered, std::back_inserter(distinct));
    // With one digit left, they are bands.
    const auto unit = unitOfSeries(distinct);
    if (distinct.size() < kFewestInSeries || !unit || distinct[distinct.size() / 2] < 10 * *unit)
        return false;
    column.sort();

    for (const Rounding& rounding : roundingsTo(*unit)) {
        if (!followsRows(series, column.rows, column.sorted, rounding)
            && !hasEveryRow(ordered, distinct, column.sorted, rounding)
            && !keepsToRows(distinct, column.sorted, rounding))
            continue;
        if (!std::exchange(m_isFreeSorted, true))
            boost::sort::pdqsort(m_free.begin(), m_free.end());
        const auto isFree = [&](double number) {
            return std::ranges::binary_search(m_packedFree, number)
                   || std::ranges::binary_search(m_free, number);
        };
        const auto excused = std::ranges::count_if(distinct, [&](double shown) {
            const Numbers sources = rounding.sourcesOf(shown, column.sorted);
            return isFree(shown) || (!sources.empty() && isFree(sources.front()) && isFree(sources.back()));
        });
        return 2 * excused < std::ssize(distinct);
    }
    return false;
}

} // namespace countersign
