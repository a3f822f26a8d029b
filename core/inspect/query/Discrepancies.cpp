#include "inspect/query/Discrepancies.h"

#include "base/Text.h"
#include "inspect/Utf8.h"
#include "inspect/table/BothCores.h"

#include <boost/unordered/unordered_flat_map.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace countersign {

namespace {

constexpr size_t kMaxStatusesCounted = 1000;
constexpr size_t kMaxStatusBytes = 200;

/// How many decimals it takes to write a number.
int decimalsOf(double value)
{
    std::array<char, 400> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr;
    return static_cast<int>(std::max<qsizetype>(end - std::find(digits.cbegin(), end, '.') - 1, 0));
}

class Discrepancies final : public Grid {
public:
    Discrepancies(std::unique_ptr<HeldTable> table, size_t ours, size_t theirs,
                  const ComparedColumns& compared, const Standings& standings)
        : m_table(std::move(table))
        , m_standings(standings)
        , m_ourColumn(ours)
        , m_theirColumn(theirs)
        , m_ours(m_table->numbers(ours))
        , m_theirs(m_table->numbers(theirs))
    {
        m_summary = m_table->summary();
        m_summary.columns << "Difference" << "Percent";
        m_summary.theirColumn = static_cast<qint64>(theirs);
        m_summary.tolerance = compared.tolerance;
        const auto status = m_table->columnNamed(compared.status);
        onBothCores(
            rowCount() >= kRowsWorthAThread,
            [&] {
                if (status)
                    countStatuses(*status);
            },
            [&] {
                measureSpread();
                countMarks();
            });
    }

    size_t ownWidth() const override { return m_table->width(); }
    RowMark mark(RowNumber row) const override { return m_standings.mark(row); }
    RowNote note(RowNumber row) const override { return m_table->note(row); }

    std::string_view cell(RowNumber row, size_t column) const override
    {
        if (column < ownWidth())
            return m_table->cell(row, column);
        const double value = workedOut(row, column);
        const bool isPercent = column > ownWidth();
        if (!std::isfinite(value))
            return {};
        const int decimals
            = isPercent ? (std::abs(value) < 0.05 ? 3 : 1)
                        : std::min(std::max({decimalsOf(m_ours[row]), decimalsOf(m_theirs[row]), 2}), 10);
        thread_local std::string text;
        text = ((value > 0 ? "+" : "") + QString::number(value, 'f', value == 0 ? 0 : decimals)
                + (isPercent ? "%" : ""))
                   .toStdString();
        return text;
    }

    std::vector<double> numbers(size_t column) const override
    {
        if (column == m_ourColumn || column == m_theirColumn)
            return column == m_ourColumn ? m_ours : m_theirs;
        if (column < ownWidth())
            return m_table->numbers(column);
        std::vector<double> values(rowCount());
        for (RowNumber row = 0; row < rowCount(); ++row)
            values[row] = workedOut(row, column);
        return values;
    }

    /// By size, whatever the sign. A row that could not be worked out needs a look more than a match does.
    std::vector<double> ranks(size_t column) const override
    {
        std::vector<double> values = numbers(column);
        if (column >= ownWidth())
            std::ranges::transform(values, values.begin(), [](double value) {
                return std::isnan(value) ? std::numeric_limits<double>::min() : std::abs(value);
            });
        return values;
    }

private:
    double difference(RowNumber row) const { return m_theirs[row] - m_ours[row]; }
    double percent(RowNumber row) const
    {
        return difference(row) == 0 ? 0 : 100 * difference(row) / std::abs(m_ours[row]);
    }
    double workedOut(RowNumber row, size_t column) const
    {
        return column == ownWidth() ? difference(row) : percent(row);
    }

    void measureSpread()
    {
        constexpr auto& edges = TableSummary::kSpreadEdges;
        m_summary.spread.resize(edges.size() + 1);
        for (RowNumber row = 0; row < rowCount(); ++row) {
            if (const double value = percent(row); value != 0 && !std::isnan(value))
                ++m_summary.spread[std::ranges::count_if(edges, [=](int edge) { return edge < value; })];
        }
    }

    void countMarks()
    {
        std::array<qint64, namesOf(RowMark()).size()> counts{};
        for (RowNumber row = 0; row < rowCount(); ++row)
            ++counts[static_cast<size_t>(m_standings.mark(row))];
        for (size_t mark = 0; mark < counts.size(); ++mark) {
            if (counts[mark] > 0 && static_cast<RowMark>(mark) != RowMark::None)
                m_summary.marked[static_cast<RowMark>(mark)] = counts[mark];
        }
    }

    void countStatuses(size_t column)
    {
        boost::unordered_flat_map<std::string, qint64> tallies;
        std::string status;
        for (RowNumber row = 0, next = 0; row < rowCount(); row = next) {
            const std::string_view written = m_table->cell(row, column);
            while (next < rowCount() && m_table->cell(next, column) == written) {
                ++next;
            }
            status.clear();
            appendFolded(status, trimmed(written).substr(0, kMaxStatusBytes));
            if (tallies.size() < kMaxStatusesCounted || tallies.contains(status))
                tallies[status] += next - row;
        }
        m_summary.statusColumn = static_cast<qint64>(column);
        for (const auto& [text, count] : tallies)
            m_summary.statuses.push_back({toQString(text).normalized(QString::NormalizationForm_C), count});
        std::ranges::sort(m_summary.statuses, {},
                          [](const StatusCount& each) { return std::pair(-each.count, each.status); });
        m_summary.statuses.resize(std::min(tallies.size(), TableSummary::kMaxStatuses));
    }

    std::unique_ptr<HeldTable> m_table;
    const Standings& m_standings;
    size_t m_ourColumn;
    size_t m_theirColumn;
    std::vector<double> m_ours;
    std::vector<double> m_theirs;
};

} // namespace

std::unique_ptr<Grid> withDiscrepancies(std::unique_ptr<HeldTable> table, const ComparedColumns& compared,
                                        const Standings& standings)
{
    const auto ours = table->columnNamed(compared.ours);
    const auto theirs = table->columnNamed(compared.theirs);
    if (!ours || !theirs)
        return table;
    return std::make_unique<Discrepancies>(std::move(table), *ours, *theirs, compared, standings);
}

} // namespace countersign
