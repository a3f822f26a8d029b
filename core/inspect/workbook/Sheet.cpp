#include "inspect/workbook/Sheet.h"

#include "base/Units.h"
#include "inspect/ByteSet.h"
#include "inspect/workbook/CellNames.h"

namespace countersign {

void SheetRow::restart(qint64 number)
{
    record.restart(number);
    kinds.clear();
    cells.clear();
    formulas.clear();
    copies.clear();
    unseenCells.clear();
    looks.clear();
}

Result<> SheetRow::set(size_t column, const SheetValue& value, const CellStyle& style, Disguise atLeast)
{
    const Disguise disguise = atLeast != Disguise::None ? atLeast : style.disguiseOf(value.number);
    record.set(column, value.text);
    kinds.resize(column);
    kinds.push_back(value.kind);
    cells.resize(column);
    cells.push_back({value.number, &style, value.text.empty() ? Disguise::None : disguise,
                     atLeast != Disguise::None, value.isResult});
    if (concealsValue(cells.back().disguise))
        unseenCells.push_back(column);
    if (std::ssize(record.bytes()) > kMaxRecordBytes)
        return pastLimit(
            QString("%1 in row %2 of a sheet").arg(describeSize(kMaxRecordBytes)).arg(record.start().line));
    return {};
}

std::string SheetRow::shown(size_t column) const
{
    const StoredCell& cell = cells[column];
    return cell.style ? cell.style->show(cell.number, record[column]) : std::string();
}

FormulaCopy SheetRow::formulaIn(size_t column) const
{
    if (const auto copy = std::ranges::lower_bound(copies, column, {}, &FormulaCopy::column);
        copy != copies.end() && copy->column == column)
        return *copy;
    const auto own = std::ranges::lower_bound(formulas, column, {}, &std::pair<size_t, std::string>::first);
    const bool hasOwn = own != formulas.end() && own->first == column;
    return {column, std::make_shared<const std::string>(hasOwn ? own->second : std::string())};
}

CellLook lookOf(size_t column, const CellStyle& style, const SheetValue& value)
{
    CellLook look{.column = column, .isStruck = style.isStruck};
    if (style.format && value.kind == ValueKind::Number) {
        const Currency& currency = style.format->currency;
        look.words = style.format->words.empty() && currency.isStated() ? std::string(currency.text())
                                                                        : style.format->words;
        if (style.format->isMask && kDigitBytes.hasAllOf(value.text))
            look.masked = style.format->show(value.number);
    }
    return look;
}

void StyleRule::applyTo(const std::vector<CellRange>& cells, qint64& count)
{
    constexpr qint64 kMaxRanges = 1'000'000;
    count += std::ssize(cells);
    ranges = count > kMaxRanges ? std::vector{rangeBetween({}, {})} : cells;
    if (!cells.empty())
        std::tie(row, column) = std::pair(cells.front().top, cells.front().left);
}

void SheetOutline::weighRules(const std::vector<const CellStyle*>& styles)
{
    constexpr size_t kMostChanges = 64; // Past this, it is simpler to suppose that they can.
    std::vector<StyleChange> changes;
    for (const StyleRule& rule : rules) {
        if (changes.size() <= kMostChanges && std::ranges::count(changes, rule.change) == 0)
            changes.push_back(rule.change);
    }
    const auto blanks = [](const CellStyle& style) {
        return style.isUnreadable || style.fades(style.ink)
               || (style.format && style.format->canConceal(style.paper));
    };
    // One rule may give the text its colour, and another the background.
    const auto canBlank = [&](const CellStyle* style) {
        return std::ranges::any_of(changes, [&](const StyleChange& under) {
            const CellStyle changed = under.appliedTo(*style);
            return std::ranges::any_of(changes, [&](const StyleChange& over) {
                return blanks(over.appliedTo(changed)) && (!blanks(*style) || blanks(over.appliedTo({})));
            });
        });
    };
    canBlankConditionally = changes.size() > kMostChanges || std::ranges::any_of(styles, canBlank);
}

void SheetOutline::hideRows(qint64 first, qint64 last)
{
    if (!hiddenRows.empty() && hiddenRows.back().bottom == first - 1)
        hiddenRows.back().bottom = last;
    else
        hiddenRows.push_back({first, last});
}

void ArrayResults::add(const CellRange& range)
{
    const qint64 right = std::clamp<qint64>(range.right, 0, kMaxColumns);
    m_lastRows.resize(std::max<size_t>(m_lastRows.size(), right));
    for (qint64 column = std::max<qint64>(range.left, 1); column <= right; ++column)
        m_lastRows[column - 1] = range.bottom;
}

MergedCells::MergedCells(std::vector<CellRange> merges)
    : m_below(std::move(merges))
{
    std::ranges::sort(m_below, std::greater(), &CellRange::top);
}

std::vector<size_t> MergedCells::coveredIn(const Record& row)
{
    const qint64 number = row.start().line;
    for (; !m_below.empty() && m_below.back().top <= number; m_below.pop_back())
        m_open.push_back(m_below.back());
    std::erase_if(m_open, [&](const CellRange& merge) { return merge.bottom < number; });

    std::vector<size_t> covered;
    for (const CellRange& merge : m_open) {
        const qint64 last = std::min(merge.right, static_cast<qint64>(row.size()));
        for (qint64 column = std::max<qint64>(merge.left - (number == merge.top ? 0 : 1), 0); column < last;
             ++column) {
            if (!row[column].empty())
                covered.push_back(column);
        }
    }
    return covered;
}

} // namespace countersign
