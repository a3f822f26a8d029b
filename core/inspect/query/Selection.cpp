#include "inspect/query/Selection.h"

#include "inspect/Utf8.h"
#include "inspect/query/KeyedSort.h"
#include "inspect/table/BothCores.h"

#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace countersign {

namespace {

/// Sorts by eight bytes at a time, and goes on only among the rows that those leave equal.
void sortByText(std::span<Keyed> rows, const std::string& texts, const std::vector<size_t>& starts,
                quint64 flip)
{
    constexpr size_t kKeyBytes = sizeof(quint64);
    std::vector<std::pair<std::span<Keyed>, size_t>> pending{{rows, 0}};
    while (!pending.empty()) {
        const std::span<Keyed> run = pending.back().first;
        const size_t depth = pending.back().second;
        pending.pop_back();
        inHalves(run.size(), [&](size_t begin, size_t end) {
            for (Keyed& each : run.subspan(begin, end - begin)) {
                std::array<char, kKeyBytes> bytes{};
                const size_t from = std::min(starts[each.row] + depth, starts[each.row + 1]);
                texts.copy(bytes.data(), std::min(kKeyBytes, starts[each.row + 1] - from), from);
                each.key = qFromBigEndian<quint64>(bytes.data()) ^ flip;
            }
        });
        sortKeyed(run);
        for (auto first = run.begin(); first != run.end();) {
            const auto last
                = std::find_if(first, run.end(), [&](const Keyed& each) { return each.key != first->key; });
            if (last - first > 1 && ((first->key ^ flip) & 0xFF) != 0)
                pending.emplace_back(std::span(first, last), depth + kKeyBytes);
            first = last;
        }
    }
}

/// Long whole numbers, such as ids, can differ in digits that a double does not hold.
void sortByLastDigits(std::span<Keyed> rows, const Grid& grid, size_t column,
                      const std::vector<double>& ranks, bool isDescending)
{
    constexpr double kLeastInexact = 9e15;
    for (auto first = rows.begin(); first != rows.end();) {
        const auto last
            = std::find_if(first, rows.end(), [&](const Keyed& each) { return each.key != first->key; });
        if (const double rank = ranks[first->row]; std::abs(rank) >= kLeastInexact) {
            const auto digitsOf = [&](const Keyed& each) {
                std::string digits(grid.cell(each.row, column));
                digits.erase(std::min(digits.find_first_of(".eE"), digits.size()));
                std::erase_if(digits, [](char c) { return c < '0' || c > '9'; });
                digits.erase(0, digits.find_first_not_of('0'));
                return std::pair(digits.size(), digits);
            };
            if ((rank < 0) == isDescending)
                std::ranges::stable_sort(first, last, std::less(), digitsOf);
            else
                std::ranges::stable_sort(first, last, std::greater(), digitsOf);
        }
        first = last;
    }
}

void sortRows(const Grid& grid, size_t column, bool isDescending, std::vector<RowNumber>& rows)
{
    const quint64 flip = isDescending ? ~quint64{0} : 0;
    const std::vector<double> ranks = grid.ranks(column);
    std::vector<Keyed> numbers;
    std::vector<Keyed> words; // Each one's `row` is a place in `wordRows`.
    std::vector<RowNumber> wordRows;
    std::vector<RowNumber> blanks;
    std::string texts;
    std::vector<size_t> starts{0};
    // What is reserved and never filled takes no memory.
    numbers.reserve(rows.size());
    words.reserve(rows.size());
    wordRows.reserve(rows.size());
    starts.reserve(rows.size() + 1);
    for (const RowNumber row : rows) {
        if (!std::isnan(ranks[row])) {
            numbers.push_back({keyOfNumber(ranks[row]) ^ flip, row});
        } else if (const std::string_view text = trimmed(grid.cell(row, column)); text.empty()) {
            blanks.push_back(row);
        } else {
            words.push_back({0, static_cast<RowNumber>(wordRows.size())});
            wordRows.push_back(row);
            appendFolded(texts, text);
            starts.push_back(texts.size());
        }
    }
    sortKeyed(numbers);
    if (column < grid.ownWidth())
        sortByLastDigits(numbers, grid, column, ranks, isDescending);
    sortByText(words, texts, starts, flip);
    auto out = std::ranges::transform(numbers, rows.begin(), &Keyed::row).out;
    out = std::ranges::transform(words, out, [&](const Keyed& each) { return wordRows[each.row]; }).out;
    std::ranges::copy(blanks, out);
}

} // namespace

CellTest::CellTest(const Grid& grid, const Condition& condition)
    : m_grid(grid)
    , m_condition(condition)
    , m_text(folded(condition.text.toStdString()))
    , m_number(plainValue(QString(condition.text).remove('%').replace(',', '.').toStdString()))
{
    // Leading zeros make an identifier of it, and so do more digits than a double holds.
    static const QRegularExpression identifier(R"(\A0\d|\d{16}|\A[+-]?[1-9]\d*,\d{3}\z)");
    if (condition.column >= 0 && condition.test >= Condition::Test::Equals && !std::isnan(m_number)
        && !condition.text.contains(identifier))
        m_numbers = grid.numbers(std::min<size_t>(condition.column, grid.width() - 1));
}

qint64 CellTest::columnIn(RowNumber row) const
{
    if (m_condition.column >= 0)
        return std::cmp_less(m_condition.column, m_grid.width()) && holds(row, m_condition.column)
                   ? m_condition.column
                   : -1;
    for (size_t column = 0, width = m_grid.ownWidth(); column < width; ++column) {
        if (holds(row, column))
            return static_cast<qint64>(column);
    }
    return -1;
}

bool CellTest::holds(RowNumber row, size_t column) const
{
    using enum Condition::Test;
    std::partial_ordering order = std::partial_ordering::unordered;
    if (m_numbers.empty()) {
        const std::string_view text = m_grid.cell(row, column);
        thread_local std::string cell;
        cell.clear();
        appendFolded(cell, m_condition.test == Contains ? text : trimmed(text));
        if (m_condition.test == Contains)
            return cell.find(m_text) != std::string::npos;
        if (!cell.empty() || m_text.empty())
            order = cell <=> m_text;
    } else {
        order = m_numbers[row] <=> m_number;
    }
    switch (m_condition.test) {
    case Differs:
        return std::is_neq(order);
    case AtMost:
        return std::is_lteq(order);
    case AtLeast:
        return std::is_gteq(order);
    case Less:
        return std::is_lt(order);
    case Greater:
        return std::is_gt(order);
    default:
        return std::is_eq(order);
    }
}

std::vector<RowNumber> selectRows(const Grid& grid, const TableQuery& query, std::vector<RowNumber> rows)
{
    if (query.mark != RowMark::None)
        std::erase_if(rows, [&](RowNumber row) { return grid.mark(row) != query.mark; });
    for (const Condition& condition : query.conditions) {
        const CellTest test(grid, condition);
        inHalves(rows.size(), [&](size_t begin, size_t end) {
            std::ranges::replace_if(
                std::span(rows).subspan(begin, end - begin),
                [&](RowNumber row) { return test.columnIn(row) < 0; }, kNoRow);
        });
        std::erase(rows, kNoRow);
    }
    if (query.sortColumn >= 0 && std::cmp_less(query.sortColumn, grid.width()))
        sortRows(grid, query.sortColumn, query.isDescending, rows);
    return rows;
}

} // namespace countersign
