#include "inspect/workbook/StaleResults.h"

#include "inspect/Utf8.h"
#include "inspect/table/SchemaCheck.h"
#include "inspect/workbook/Calculation.h"

namespace countersign {
namespace {

std::string wordsForResult(const Operand& value)
{
    if (value.kind == Operand::Kind::Boolean)
        return value.number != 0 ? "TRUE" : "FALSE";
    return value.kind == Operand::Kind::Text ? value.text
                                             : QByteArray::number(value.number, 'g', 15).toStdString();
}

bool isSameResult(const Operand& stored, const Operand& fresh, const CellStyle& style)
{
    // Cells of spaces alone are not kept.
    const auto unspaced = [](const Operand& value) { return toQString(wordsForResult(value)).remove(' '); };
    if (stored.kind == Operand::Kind::Text || fresh.kind == Operand::Kind::Text)
        return unspaced(stored) == unspaced(fresh);
    // A workbook may be set to keep no more digits than it shows.
    return std::abs(stored.number - fresh.number) <= 1e-6 + 1e-10 * std::abs(fresh.number)
           || (style.format && style.format->isPlain()
               && style.format->show(stored.number) == style.format->show(fresh.number));
}

} // namespace

qint64 findStaleResults(BookValues& values, size_t sheet, qint64 rowsAbove, ColumnFindings& found)
{
    static constexpr ColumnFindings::Cause kStale{
        "hidden.value", Severity::Warning,
        "The result that is stored is not what this formula gives, so programs may show either."};
    qint64 judged = 0;
    for (const BookValues::FormulaCell& cell : values.formulasIn(sheet)) {
        const FormulaCopy& formula = cell.formula;
        const CellPlace here{sheet, cell.row, static_cast<qint64>(formula.column) + 1};
        const Operand stored = values.at(here);
        const Operand fresh = stored.isKnown()
                                  ? calculate(*formula.formula, values, here, formula.rows, formula.columns)
                                  : Operand();
        judged += fresh.isKnown() ? 1 : 0;
        if (!fresh.isKnown() || isSameResult(stored, fresh, *cell.style))
            continue;
        found.add(kStale, formula.column, [&] {
            Record row;
            row.restart(cell.row);
            return findingAt(row, formula.column, std::max<qint64>(cell.rowsBefore - rowsAbove, -1))
                .saying({}, QString("%1, where the formula gives %2")
                                .arg(toQString(wordsForResult(stored)), toQString(wordsForResult(fresh))));
        });
    }
    return judged;
}

bool hasStandInZeros(const Workbook& book)
{
    BookValues values(book);
    bool hasWrong = false;
    bool hasUnchecked = false;
    bool wasCalculated = false;
    for (const SheetEntry& sheet : book.sheets) {
        const auto judge = [&](const SheetRow& row) {
            for (size_t column = 0; column < row.cells.size() && !hasWrong; ++column) {
                const StoredCell& cell = row.cells[column];
                if (!cell.isZeroResult()) {
                    wasCalculated = wasCalculated || cell.isResult;
                    continue;
                }
                const FormulaCopy formula = row.formulaIn(column);
                const CellPlace here{sheet.position, row.record.start().line,
                                     static_cast<qint64>(column) + 1};
                const Operand fresh
                    = calculate(*formula.formula, values, here, formula.rows, formula.columns);
                hasUnchecked = hasUnchecked || !fresh.isKnown();
                hasWrong = fresh.isKnown() && !isSameResult(Operand::ofNumber(0), fresh, *cell.style);
            }
            return !hasWrong;
        };
        hasUnchecked = !book.readAsStored(sheet, {judge}) || hasUnchecked;
        if (hasWrong)
            return true;
    }
    return hasUnchecked && (book.isSavedUncalculated || !wasCalculated);
}

} // namespace countersign
