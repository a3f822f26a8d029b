#include "inspect/query/Discrepancies.h"

#include "base/Text.h"
#include "inspect/Utf8.h"

#include <QHash>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <unordered_map>

namespace countersign {

namespace {

constexpr size_t kMaxStatusesCounted = 1000;
constexpr size_t kMaxStatusBytes = 200;

enum class Claim : std::uint8_t { Other, Match, Differs, Unresolved, OnlyOurs, OnlyTheirs };

Claim claimOf(const QString& status)
{
    using enum Claim;
    static const QHash<QString, Claim> claims{{"match", Match},
                                              {"matches", Match},
                                              {"matched", Match},
                                              {"ok", Match},
                                              {"same", Match},
                                              {"equal", Match},
                                              {"unchanged", Match},
                                              {"differs", Differs},
                                              {"differ", Differs},
                                              {"different", Differs},
                                              {"mismatch", Differs},
                                              {"changed", Differs},
                                              {"unresolved", Unresolved},
                                              {"onlyours", OnlyOurs},
                                              {"onlytheirs", OnlyTheirs}};
    return claims.value(headerKey(status), Other);
}

/// How many decimals it takes to write a number.
int decimalsOf(double value)
{
    std::array<char, 400> digits{};
    const char* end = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed).ptr;
    return static_cast<int>(std::max<qsizetype>(end - std::find(digits.cbegin(), end, '.') - 1, 0));
}

class Discrepancies final : public Grid {
public:
    Discrepancies(std::unique_ptr<Grid> table, size_t ours, size_t theirs, const ComparedColumns& compared)
        : m_table(std::move(table))
        , m_ourColumn(ours)
        , m_theirColumn(theirs)
        , m_ours(m_table->numbers(ours))
        , m_theirs(m_table->numbers(theirs))
    {
        m_summary = m_table->summary();
        m_summary.columns << "Difference" << "Percent";
        m_summary.theirColumn = static_cast<qint64>(theirs);
        m_summary.tolerance = compared.tolerance;
        const double tolerance = QString(compared.tolerance).remove('%').replace(',', '.').toDouble();
        (compared.tolerance.endsWith('%') ? m_toleratedPercent : m_toleratedAmount) = tolerance;
        m_marks.resize(rowCount());
        measureSpread();
        if (const auto status = m_table->columnNamed(compared.status))
            judgeStatuses(*status);
    }

    size_t ownWidth() const override { return m_table->width(); }
    RowMark mark(RowNumber row) const override { return m_marks[row]; }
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
        m_text = ((value > 0 ? "+" : "") + QString::number(value, 'f', value == 0 ? 0 : decimals)
                  + (isPercent ? "%" : ""))
                     .toStdString();
        return m_text;
    }

    std::vector<double> numbers(size_t column) const override
    {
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

    bool contradicts(Claim claim, RowNumber row) const
    {
        const std::string_view ours = trimmed(m_table->cell(row, m_ourColumn));
        const std::string_view theirs = trimmed(m_table->cell(row, m_theirColumn));
        const double gap = std::abs(difference(row));
        const double tolerated = m_toleratedAmount + m_toleratedPercent / 100 * std::abs(m_ours[row]);
        // Binary fractions must not push a difference of exactly the tolerance over it.
        const double allowed
            = tolerated == 0 ? 0 : tolerated + 1e-15 * (std::abs(m_ours[row]) + std::abs(m_theirs[row]));
        switch (claim) {
        case Claim::Match:
            return std::isnan(gap) ? ours.empty() || folded(ours) != folded(theirs) : gap > allowed;
        case Claim::Differs:
            return std::isnan(gap) ? ours == theirs : gap == 0;
        case Claim::OnlyOurs:
            return !theirs.empty();
        case Claim::OnlyTheirs:
            return !ours.empty();
        default:
            return false;
        }
    }

    void judgeStatuses(size_t column)
    {
        struct Tally {
            Claim claim;
            qint64 count = 0;
        };
        std::unordered_map<std::string, Tally> tallies;
        std::string status;
        for (RowNumber row = 0; row < rowCount(); ++row) {
            status.clear();
            appendFolded(status, trimmed(m_table->cell(row, column)).substr(0, kMaxStatusBytes));
            auto tally = tallies.find(status);
            if (tally == tallies.end() && tallies.size() < kMaxStatusesCounted)
                tally = tallies.emplace(status, Tally{claimOf(toQString(status))}).first;
            const Claim claim = tally == tallies.end() ? claimOf(toQString(status)) : tally->second.claim;
            if (tally != tallies.end())
                ++tally->second.count;
            if (claim == Claim::Unresolved || contradicts(claim, row)) {
                m_marks[row] = claim == Claim::Unresolved ? RowMark::Unresolved : RowMark::Contradiction;
                ++m_summary.marked[m_marks[row]];
            }
        }
        m_summary.statusColumn = static_cast<qint64>(column);
        for (const auto& [text, tally] : tallies)
            m_summary.statuses.push_back(
                {toQString(text).normalized(QString::NormalizationForm_C), tally.count});
        std::ranges::sort(m_summary.statuses, {},
                          [](const StatusCount& each) { return std::pair(-each.count, each.status); });
        m_summary.statuses.resize(std::min(tallies.size(), TableSummary::kMaxStatuses));
    }

    std::unique_ptr<Grid> m_table;
    size_t m_ourColumn;
    size_t m_theirColumn;
    std::vector<double> m_ours;
    std::vector<double> m_theirs;
    std::vector<RowMark> m_marks;
    double m_toleratedAmount = 0;
    double m_toleratedPercent = 0;
    mutable std::string m_text;
};

} // namespace

std::unique_ptr<Grid> withDiscrepancies(std::unique_ptr<Grid> table, const ComparedColumns& compared)
{
    const auto ours = table->columnNamed(compared.ours);
    const auto theirs = table->columnNamed(compared.theirs);
    if (!ours || !theirs)
        return table;
    return std::make_unique<Discrepancies>(std::move(table), *ours, *theirs, compared);
}

} // namespace countersign
