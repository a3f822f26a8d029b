#include "inspect/workbook/WorkbookRows.h"

namespace countersign {
namespace {

constexpr size_t kSheetSampleRows = 100;

} // namespace

Result<Layout> detectSheetLayout(const Workbook& book, const SheetEntry& sheet,
                                 const std::vector<WantedColumn>& expected)
{
    std::vector<Record> sample;
    qint64 bytes = 0;
    TRY(book.readAsStored(sheet, {[&](const SheetRow& row) {
                              sample.push_back(row.record);
                              bytes += std::ssize(row.record.bytes());
                              return sample.size() < kSheetSampleRows && bytes < kMaxPageBytes;
                          }}));
    return layoutOfRows(sample, expected);
}

RowNote noteOfSheetRow(const SheetRow& row)
{
    RowNote note{row.record.start().line, row.isHidden};
    for (const auto& [column, formula] : row.formulas)
        note.cells[static_cast<int>(column)]
            = formula.empty() ? "(as in a cell before it)" : '=' + toQString(formula).left(8 * kKiB);
    for (const size_t column : row.unseenCells)
        note.unseen.append(static_cast<int>(column));
    for (size_t column = 0; column < row.cells.size(); ++column) {
        const StoredCell& cell = row.cells[column];
        if (cell.disguise != Disguise::None && cell.disguise != Disguise::Unseen)
            note.disguised.append(static_cast<int>(column));
    }
    return note;
}

void FormattedCells::add(qint64 index, const SheetRow& row)
{
    for (quint32 column = 0; column < row.cells.size(); ++column) {
        if (const StoredCell& cell = row.cells[column];
            cell.style && cell.style->format && !row.record[column].empty())
            m_cells.push_back({static_cast<quint32>(index), column, cell.number,
                               m_formats.insert(cell.style->format).first->get()});
    }
}

QMap<int, QString> FormattedCells::shownIn(qint64 index,
                                           const std::function<std::string_view(size_t)>& stored) const
{
    QMap<int, QString> texts;
    qint64 bytes = 0;
    for (const Cell& cell : std::ranges::equal_range(m_cells, static_cast<quint32>(index), {}, &Cell::row)) {
        const std::string shown = std::isnan(cell.number) ? cell.format->show(stored(cell.column))
                                                          : cell.format->show(cell.number);
        if (shown == trimmed(stored(cell.column)))
            continue;
        bytes += std::ssize(shown);
        if (bytes < kMaxRecordBytes)
            texts[static_cast<int>(cell.column)] = toQString(shown);
    }
    return texts;
}

Result<> visitSheetRows(const Source& source, qint64 headerRow, qint64 sheet,
                        const std::function<bool(const SheetRow&)>& visit)
{
    if (const auto book = TRY(Workbook::open(source)); book && sheet < std::ssize(book->sheets))
        std::ignore = book->readAsStored(book->sheets[sheet], {[&](const SheetRow& row) {
                                             return row.record.start().line <= headerRow || visit(row);
                                         }});
    return {};
}

} // namespace countersign
