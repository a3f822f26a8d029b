#include "inspect/query/HeldTable.h"

#include "inspect/sources/SourceTable.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/RowIndex.h"

namespace countersign {

namespace {

/// False once there is no room for more.
bool addRowTo(RowStore& rows, const Record& record, qint64 number)
{
    for (size_t column = 0; column < record.size(); ++column)
        rows.addCell(record[column]);
    rows.endRow(number);
    return !rows.isFull();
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
    held->m_rows.reserve(file.source.size, std::min(shape.rowCount * shape.width, file.source.size),
                         shape.rowCount);
    if (outline.index.contains("header_rows"))
        TRY(held->loadSheet(file.source, outline.index["header_rows"][table].toInteger(), table));
    else
        TRY(held->loadSeparated(file.source, outline.index, shape));
    if (held->m_summary.rowCount != shape.rowCount)
        return damaged("The file does not have the rows that its check counted.");
    return held;
}

Result<> HeldTable::loadText(const ShownFile& file)
{
    m_summary.columns = {"Text"};
    Record record;
    file.visitLines([&](const Line& line) {
        record.restart(0);
        record.set(0, line.spelledOut().toStdString());
        return addRowTo(m_rows, record, m_rows.size() + 1);
    });
    return countRows();
}

Result<> HeldTable::loadSheet(const Source& file, qint64 headerRow, qint64 table)
{
    TRY(visitSheetRows(file, headerRow, table, [&](const SheetRow& row) {
        if (RowNote note = noteOfSheetRow(row);
            note.isHidden || !note.cells.isEmpty() || !note.unseen.isEmpty() || !note.disguised.isEmpty())
            m_notes[m_rows.size()] = std::move(note);
        m_formatted.add(m_rows.size(), row);
        return addRowTo(m_rows, row.record, row.record.start().line);
    }));
    return countRows();
}

Result<> HeldTable::loadSeparated(const Source& file, const QJsonObject& index, const Table& shape)
{
    // The index says where the middle row is, so each core can read a half.
    const bool isLarge = file.size > kMiB && shape.rowCount > 1;
    const qint64 middle = isLarge ? shape.rowCount / 2 : std::numeric_limits<qint64>::max();
    RowStore later;
    const auto readLater = [&] {
        if (!isLarge)
            return;
        later.reserve(file.size, std::min(shape.rowCount * shape.width, file.size), shape.rowCount);
        visitRows(file, index, middle,
                  [&](const Record& record) { return addRowTo(later, record, middle + later.size() + 1); });
    };
    onBothCores(isLarge, readLater, [&] {
        visitRows(file, index, 0, [&](const Record& record) {
            return addRowTo(m_rows, record, m_rows.size() + 1) && m_rows.size() < middle;
        });
    });
    m_rows.append(later);
    return countRows();
}

Result<> HeldTable::countRows()
{
    m_summary.rowCount = m_rows.size();
    return m_rows.isFull() ? tooLargeToHold() : Result<>();
}

RowNote HeldTable::note(RowNumber row) const
{
    RowNote note = m_notes.contains(row) ? m_notes.at(row) : RowNote{m_rows.numberOf(row)};
    note.row = row;
    note.shown = m_formatted.shownIn(row, [&](size_t column) { return cell(row, column); });
    return note;
}

} // namespace countersign
