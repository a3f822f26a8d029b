#include "inspect/query/HeldTable.h"

#include "base/Units.h"
#include "inspect/table/RowIndex.h"
#include "inspect/workbook/WorkbookRows.h"

namespace countersign {

namespace {

constexpr size_t kMaxHeldCells = 100'000'000;

Failure tooLargeToHold()
{
    return fail(ErrorCode::InputInvalid,
                QString("A table of over %1 or %L2 cells cannot be sorted, filtered or compared.")
                    .arg(describeSize(kMaxHeldBytes))
                    .arg(kMaxHeldCells));
}

} // namespace

Result<std::unique_ptr<HeldTable>> HeldTable::load(const ShownFile& file, const Inspection& outline,
                                                   qint64 table)
{
    if (file.source.size > kMaxHeldBytes)
        return tooLargeToHold();
    auto held = std::make_unique<HeldTable>();
    if (table == kTextTable && !outline.isOneTableOfText()) {
        TRY(held->loadText(file));
        return held;
    }
    table = std::max<qint64>(table, 0);
    if (table >= std::ssize(outline.tables))
        return fail(ErrorCode::InputInvalid, "The file has no such table.");

    const Table& shape = outline.tables[table];
    held->m_titles = shape.aboveHeader;
    held->m_summary.columns = shape.columns;
    held->m_summary.columns.resize(std::max(shape.width, shape.columns.size()));
    held->m_bytes.reserve(file.source.size);
    held->m_cellStarts.reserve(std::min<size_t>(shape.rowCount * shape.width + 1, kMaxHeldCells));
    Result<> outcome;
    const auto add = [&](const Record& record) {
        outcome = held->add(record);
        return outcome.has_value();
    };
    if (outline.index.contains("header_rows")) {
        TRY(visitSheetRows(file.source, outline.index["header_rows"][table].toInteger(), table,
                           [&](const SheetRow& row) {
                               held->m_sheetNumbers.push_back(row.record.start().line);
                               if (row.isHidden || !row.formulas.empty() || !row.unseenCells.empty())
                                   held->m_notes[held->rowCount()] = noteOfSheetRow(row);
                               return add(row.record);
                           }));
    } else {
        visitRows(file.source, outline.index, 0, add);
    }
    TRY(outcome);
    if (held->m_summary.rowCount != shape.rowCount)
        return damaged("The file does not have the rows that its check counted.");
    return held;
}

Result<> HeldTable::loadText(const ShownFile& file)
{
    m_summary.columns = {"Text"};
    Result<> outcome;
    Record record;
    file.visitLines([&](const Line& line) {
        record.restart(0);
        record.set(0, line.spelledOut().toStdString());
        outcome = add(record);
        return outcome.has_value();
    });
    return outcome;
}

Result<> HeldTable::add(const Record& record)
{
    if (std::ssize(m_bytes) > kMaxHeldBytes || m_cellStarts.size() > kMaxHeldCells)
        return tooLargeToHold();
    for (size_t column = 0; column < record.size(); ++column)
        m_cellStarts.push_back(static_cast<quint32>(m_cellStarts.back() + record[column].size()));
    m_bytes.append(record.bytes());
    m_rowStarts.push_back(static_cast<quint32>(m_cellStarts.size() - 1));
    ++m_summary.rowCount;
    return {};
}

std::string_view HeldTable::cell(RowNumber row, size_t column) const
{
    const size_t at = m_rowStarts[row] + column;
    return at < m_rowStarts[row + 1]
               ? std::string_view(m_bytes.data() + m_cellStarts[at], m_cellStarts[at + 1] - m_cellStarts[at])
               : std::string_view();
}

RowNote HeldTable::note(RowNumber row) const
{
    RowNote note = m_notes.contains(row) ? m_notes.at(row)
                                         : RowNote{m_sheetNumbers.empty() ? row + 1 : m_sheetNumbers[row]};
    note.row = row;
    return note;
}

} // namespace countersign
