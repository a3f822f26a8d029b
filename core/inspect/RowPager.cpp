#include "inspect/RowPager.h"

#include "base/Limits.h"
#include "inspect/Utf8.h"
#include "inspect/table/RowIndex.h"
#include "inspect/workbook/Workbook.h"

namespace countersign {

RowPager::RowPager(ShownFile file, QJsonObject index)
    : m_file(std::move(file))
    , m_index(index.isEmpty() ? m_file.outline().index : std::move(index))
{
}

Result<Page> RowPager::rows(const PageRequest& wanted)
{
    if (!m_index.contains("header_rows"))
        return Page{readRows(m_file.source, m_index, wanted.first, wanted.count)};
    if (!m_book)
        m_book = TRY(Workbook::open(m_file.source));
    if (!m_book || wanted.table < 0 || wanted.table >= std::ssize(m_book->sheets) || wanted.count == 0)
        return Page();
    if (!m_held.serves(wanted))
        hold(wanted);
    return m_held.page(wanted);
}

void RowPager::hold(const PageRequest& wanted)
{
    const bool isPaging = m_held.sheet == wanted.table;
    const qint64 end = (wanted.first + wanted.count) * (isPaging ? 2 : 1);
    const qint64 headerRow = m_index.value("header_rows")[wanted.table].toInteger();
    m_held = {.sheet = wanted.table, .first = isPaging ? 0 : wanted.first, .reachesEnd = true};
    qint64 index = 0;
    const auto take = [&](const SheetRow& row) {
        if (row.record.start().line <= headerRow || index++ < m_held.first)
            return true;
        m_held.add(row);
        if (m_held.isFull() && index <= wanted.first)
            m_held = {.sheet = wanted.table, .first = wanted.first, .reachesEnd = true};
        m_held.reachesEnd = index < end && !m_held.isFull();
        return m_held.reachesEnd;
    };
    // A damaged sheet gives its rows up to the fault, which its findings name.
    std::ignore = m_book->readAsStored(m_book->sheets[wanted.table], {take});
}

bool RowPager::Held::isFull() const
{
    constexpr qint64 kMaxHeldRowBytes = 512 * kMiB;
    return bytes >= kMaxHeldRowBytes;
}

bool RowPager::Held::serves(const PageRequest& wanted) const
{
    return sheet == wanted.table && wanted.first >= first
           && (reachesEnd || wanted.first + (isFull() ? 1 : wanted.count) <= end());
}

void RowPager::Held::add(const SheetRow& row)
{
    constexpr qint64 kBytesBesideACell = 28;
    constexpr qint64 kBytesBesideANote = 200;
    if (RowNote note = noteOfSheetRow(row);
        note.isHidden || !note.cells.isEmpty() || !note.unseen.isEmpty() || !note.disguised.isEmpty()) {
        bytes += kBytesBesideANote;
        for (const QString& formula : std::as_const(note.cells))
            bytes += kBytesBesideANote + 2 * formula.size();
        notes[rows.size()] = std::move(note);
    }
    formatted.add(rows.size(), row);
    for (size_t column = 0; column < row.record.size(); ++column)
        rows.addCell(row.record[column]);
    rows.endRow(row.record.start().line);
    bytes += std::ssize(row.record.bytes()) + kBytesBesideACell * static_cast<qint64>(row.record.size());
}

Page RowPager::Held::page(const PageRequest& wanted) const
{
    Page page;
    qint64 sent = 0;
    for (qint64 at = wanted.first; at < std::min(wanted.first + wanted.count, end()) && sent < kMaxPageBytes;
         ++at) {
        const auto row = static_cast<RowNumber>(at - first);
        QStringList& cells = page.rows.emplace_back();
        for (size_t column = 0; column < rows.widthOf(row); ++column)
            cells << toQString(rows.cell(row, column));
        RowNote& note
            = page.notes.emplace_back(notes.contains(row) ? notes.at(row) : RowNote{rows.numberOf(row)});
        note.shown = formatted.shownIn(row, [&](size_t column) { return rows.cell(row, column); });
        for (const QString& text : cells + note.cells.values() + note.shown.values())
            sent += text.size() + 4;
    }
    return page;
}

} // namespace countersign
