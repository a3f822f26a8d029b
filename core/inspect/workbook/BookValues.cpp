#include "inspect/workbook/BookValues.h"

#include "inspect/workbook/RowRelay.h"

namespace countersign {
namespace {

Operand operandIn(const SheetRow& row, size_t column)
{
    const std::string_view text = row.record[column];
    const auto look = std::ranges::lower_bound(row.looks, column, {}, &CellLook::column);
    if (text.empty() || (look != row.looks.end() && look->column == column && look->isUncalculated))
        return {};
    if (!std::isnan(row.cells[column].number))
        return Operand::ofNumber(row.cells[column].number);
    if (row.kinds[column] == ValueKind::Boolean)
        return Operand::ofTruth(text == "TRUE");
    return row.kinds[column] != ValueKind::Text || isErrorText(text) ? Operand()
                                                                     : Operand::ofText(std::string(text));
}

} // namespace

std::optional<size_t> BookValues::sheetNamed(const QString& name) const
{
    const auto found = std::ranges::find_if(m_book.sheets, [&](const SheetEntry& sheet) {
        return sheet.name.compare(name, Qt::CaseInsensitive) == 0;
    });
    return found == m_book.sheets.end() ? std::nullopt : std::optional(found->position);
}

const BookValues::HeldSheet& BookValues::held(size_t sheet)
{
    const auto [found, isNew] = m_sheets.try_emplace(sheet);
    HeldSheet& loaded = found->second;
    if (!isNew)
        return loaded;
    const qint64 sizeBefore = m_size;
    qint64 rows = 0;
    const auto read = readOnOtherCore(m_book, m_book.sheets.at(sheet), {[&](const SheetRow& row) {
                                          hold(row, rows++, loaded);
                                          return m_size <= kMaxHeldSize;
                                      }});
    loaded.isWhole = read && m_size <= kMaxHeldSize;
    if (!loaded.isWhole) {
        loaded = {};
        m_size = sizeBefore;
    }
    return loaded;
}

void BookValues::hold(const SheetRow& row, qint64 rowsBefore, HeldSheet& sheet)
{
    const qint64 number = row.record.start().line;
    for (size_t column = 0; column < row.cells.size(); ++column) {
        if (row.cells[column].style) {
            sheet.cells.push_back({number, static_cast<qint64>(column) + 1, operandIn(row, column)});
            m_size += static_cast<qint64>(sizeof(HeldCell) + row.record[column].size());
        }
    }

    for (const auto& [column, formula] : row.formulas) {
        sheet.formulas.push_back({number, rowsBefore, row.formulaIn(column), row.cells[column].style});
        m_size += static_cast<qint64>(2 * sizeof(FormulaCell) + formula.size());
    }
}

bool BookValues::visit(const SheetRange& range, const std::function<bool(CellPlace, const Operand&)>& visit)
{
    const HeldSheet& sheet = held(range.sheet);
    const CellRange& wanted = range.cells;
    const auto end = sheet.cells.end();
    // What is sought is seldom far off, so the search widens from where it is.
    const auto seek = [&](auto from, qint64 row) {
        const auto isBefore = [&](const HeldCell& cell) {
            return std::pair(cell.row, cell.column) < std::pair(row, wanted.left);
        };
        qint64 reach = 4;
        while (reach < end - from && isBefore(from[reach]))
            reach *= 8;
        return std::partition_point(from, from + std::min<qint64>(reach, end - from), isBefore);
    };
    for (auto cell = seek(sheet.cells.begin(), wanted.top); cell != end && cell->row <= wanted.bottom;) {
        if (!spend(1))
            return false;
        if (!wanted.has(cell->row, cell->column))
            cell = seek(cell, cell->column < wanted.left ? cell->row : cell->row + 1);
        else if (visit({range.sheet, cell->row, cell->column}, cell->value))
            ++cell;
        else
            return false;
    }
    return sheet.isWhole;
}

Operand BookValues::at(CellPlace place)
{
    Operand found{Operand::Kind::Empty};
    const bool isKnown = visit({place.sheet, {place.row, place.row, place.column, place.column}},
                               [&](CellPlace, const Operand& value) {
                                   found = value;
                                   return spend(std::ssize(value.text) / 64);
                               });
    return isKnown ? found : Operand();
}

} // namespace countersign
