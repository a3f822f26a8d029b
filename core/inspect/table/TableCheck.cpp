#include "inspect/table/TableCheck.h"

#include "inspect/FileType.h"
#include "inspect/table/RowIndex.h"
#include "inspect/table/SchemaCheck.h"
#include "inspect/table/Values.h"

namespace countersign {
namespace {

/// Counts and indexes the rows. Those before a fault are kept, so that they can still be shown.
template <class Visit>
Result<> readBody(Reading& reading, Table table, Dialect dialect, Position from, Visit visit)
{
    constexpr qint64 kRowsPerStep = 4096;
    RowIndex index(reading.file, dialect);
    RecordReader reader(reading.file, dialect, from);
    const bool checks = reading.needsFindings();
    const auto outcome = forEachRecord(reader, [&](const Record& record) -> Result<> {
        index.note(table.rowCount, record.start());
        table.width = std::max(table.width, static_cast<qint64>(record.extent()));
        if (checks)
            visit(record, table.rowCount);
        if (++table.rowCount % kRowsPerStep != 0)
            return {};
        return reading.step("Checking its rows", record.start().block * kBlockBytes, reading.file.size);
    });
    reading.inspection.tables.push_back(std::move(table));
    reading.inspection.index = index.toJson();
    return outcome;
}

void checkFields(Reading& reading, const Record& record, qint64 row)
{
    size_t column = 0;
    const auto place = [&] { return findingAt(record, column, row); };
    const LeakCheck::Locate locate = std::cref(place); // A copy would be allocated.
    for (; column < record.size(); ++column) {
        const std::string_view field = record[column];
        if (isFormula(field))
            reading.findings.add("active.formula", [&] {
                return place().saying("A spreadsheet would run this as a formula.", toQString(field));
            });
        reading.leaks.search(field, locate);
    }
}

} // namespace

Result<> checkPlainText(Reading& reading, Encoding encoding)
{
    reading.inspection.savedAs = nameOf(encoding);
    return readBody(reading, {.name = reading.file.name, .isText = true, .columns = {"Text"}, .width = 1},
                    {encoding}, {}, [&](const Record& line, qint64 row) {
                        reading.leaks.searchLine(line.bytes(), [&] {
                            return Finding{.where = QString("line %1").arg(line.start().line), .row = row};
                        });
                    });
}

Result<> checkTable(Reading& reading, Encoding encoding)
{
    const Layout layout = TRY(detectLayout(reading.file, encoding, reading.rule.wantedColumns()));
    reading.settleType(layout.dialect.separator == '\t' ? kTsv : kCsv);
    reading.inspection.savedAs = layout.describe();

    Table table{.name = reading.file.name, .columns = layout.header.texts()};
    table.width = table.columns.size();
    for (const Record& title : layout.aboveHeader) {
        table.aboveHeader.push_back(title.texts());
        checkFields(reading, title, -1);
    }
    checkFields(reading, layout.header, -1);

    SchemaCheck schema(layout, reading.rule, reading.inputs, reading.findings);
    TRY(readBody(reading, table, layout.dialect, layout.firstRow, [&](const Record& record, qint64 row) {
        schema.checkRow(record, row);
        checkFields(reading, record, row);
    }));
    noteTableChecks(reading);
    return {};
}

void noteTableChecks(Reading& reading)
{
    const ContentRule& rule = reading.rule;
    QStringList& checks = reading.inspection.checks;
    if (!rule.columns.empty())
        checks << "schema.columns" << "schema.value";
    if (!rule.key.isEmpty())
        checks << "schema.key";
    if (std::ranges::any_of(rule.columns, [](const ColumnRule& column) { return !column.from.isEmpty(); }))
        checks << "schema.source";
    checks << "active.formula";
}

} // namespace countersign
