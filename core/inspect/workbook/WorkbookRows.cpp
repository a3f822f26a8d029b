#include "inspect/workbook/WorkbookRows.h"

#include "base/Text.h"

namespace countersign {
namespace {

constexpr size_t kSheetSampleRows = 100;

Result<SheetEntry> chooseSheet(const Workbook& book, const QString& name,
                               const std::vector<WantedColumn>& columns)
{
    std::vector<SheetEntry> visible;
    std::vector<SheetEntry> fitting;
    for (const SheetEntry& sheet : book.sheets) {
        if (!name.isEmpty() && headerKey(sheet.name) == headerKey(name))
            return sheet;
        if (!name.isEmpty() || sheet.isHidden || !sheet.hasCells)
            continue;
        visible.push_back(sheet);
        const Layout layout = TRY(detectSheetLayout(book, sheet, columns));
        if (std::ranges::none_of(columns,
                                 [&](const WantedColumn& column) { return layout.find(column).empty(); }))
            fitting.push_back(sheet);
    }
    if (fitting.size() > 1)
        return fail(ErrorCode::InputInvalid,
                    "several of its sheets have these columns. Name one with sheet in the policy.");
    if (visible.empty())
        return fail(ErrorCode::InputInvalid, name.isEmpty() ? "it has no visible sheet."
                                                            : QString("it has no sheet \"%1\".").arg(name));
    return fitting.empty() ? visible.front() : fitting.front();
}

} // namespace

Result<Layout> detectSheetLayout(const Workbook& book, const SheetEntry& sheet,
                                 const std::vector<WantedColumn>& expected)
{
    std::vector<Record> sample;
    qint64 bytes = 0;
    TRY(book.read(sheet, {[&](const SheetRow& row) {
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
    return note;
}

Result<> visitSheetRows(const Source& source, qint64 headerRow, qint64 sheet,
                        const std::function<bool(const SheetRow&)>& visit)
{
    if (const auto book = TRY(Workbook::open(source)); book && sheet < std::ssize(book->sheets))
        std::ignore = book->read(book->sheets[sheet], {[&](const SheetRow& row) {
                                     return row.record.start().line <= headerRow || visit(row);
                                 }});
    return {};
}

Result<Page> readSheetRows(const Source& source, qint64 headerRow, const PageRequest& request)
{
    Page page;
    qint64 index = 0;
    qint64 bytes = 0;
    TRY(visitSheetRows(source, headerRow, request.table, [&](const SheetRow& row) {
        if (std::ssize(page.rows) >= request.count || bytes >= kMaxPageBytes)
            return false;
        if (index++ < request.first)
            return true;
        page.rows.push_back(row.record.texts());
        page.notes.push_back(noteOfSheetRow(row));
        bytes += std::ssize(row.record.bytes()) + 4 * static_cast<qint64>(row.record.size());
        for (const QString& remark : std::as_const(page.notes.back().cells))
            bytes += remark.size();
        return true;
    }));
    return page;
}

Result<Source> tableOf(const Source& source, const QString& sheet, const std::vector<WantedColumn>& columns,
                       NumberForm numbers)
{
    const auto book = TRY(Workbook::open(source));
    if (!book)
        return source;

    // Every value is quoted, so that none can be taken for a separator. Empty lines keep rows' numbers.
    QByteArray csv;
    qint64 lines = 0;
    Result<> outcome;
    TRY(book->read(
        TRY(chooseSheet(*book, sheet, columns)), {[&](const SheetRow& row) {
            const qint64 number = row.record.start().line;
            if (row.lacksResult)
                outcome = faultAt(
                    number,
                    "a formula here was never calculated. Open the workbook in a spreadsheet and save it.");
            csv.append(std::clamp<qint64>(number - 1 - std::exchange(lines, number), 0, kMiB), '\n');
            for (size_t column = 0; column < row.record.size(); ++column) {
                QByteArray value = QByteArrayView(row.record[column]).toByteArray();
                if (numbers == NumberForm::AsWritten && row.kinds[column] == ValueKind::Number
                    && value.contains('.') && !value.toLower().contains('e'))
                    value += "e0";
                csv += '"' + value.replace('"', "\"\"") + "\",";
            }
            csv.back() = '\n';
            return outcome.has_value();
        }}));
    TRY(outcome);
    return Source::of("sheet.csv", csv);
}

} // namespace countersign
