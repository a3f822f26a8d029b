#include "inspect/table/TableCheck.h"

#include "inspect/FileType.h"
#include "inspect/compare/ComparisonCount.h"
#include "inspect/leaks/SummaryCheck.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/RowIndex.h"
#include "inspect/table/SchemaCheck.h"
#include "inspect/table/Values.h"
#include "inspect/text/Characters.h"

namespace countersign {
namespace {

/// Counts and indexes the rows. Those before a fault are kept, so that they can still be shown.
template <class Visit>
Result<> readBody(ReaderContext& context, Table table, Dialect dialect, Position from, Visit visit)
{
    constexpr qint64 kRowsPerStep = 4096;
    RowIndex index(context.file, dialect);
    RecordReader reader(context.file, dialect, from);
    const bool checks = context.needsFindings();
    const auto outcome = forEachRecord(reader, [&](const Record& record) -> Result<> {
        index.note(table.rowCount, record.start());
        table.width = std::max(table.width, static_cast<qint64>(record.extent()));
        if (checks)
            visit(record, table.rowCount);
        if (++table.rowCount % kRowsPerStep != 0)
            return {};
        return context.step("Checking its rows", record.start().block * kBlockBytes, context.file.size);
    });
    context.inspection.tables.push_back(std::move(table));
    context.inspection.index = index.toJson();
    return outcome;
}

void checkFields(ReaderContext& context, const Record& record, qint64 row)
{
    size_t column = 0;
    const auto place = [&] { return findingAt(record, column, row); };
    const LeakCheck::Locate locate = std::cref(place); // A copy would be allocated.
    const bool mayBeOdd = mayHoldOddCharacters(record.bytes());
    for (; column < record.size(); ++column) {
        const std::string_view field = record[column];
        if (isFormula(field))
            context.findings.add("active.formula", [&] {
                return place().saying("A spreadsheet would run this as a formula.", toQString(field));
            });
        context.leaks.searchCell(record, column, locate);
        if (mayBeOdd)
            context.checkCharacters(field, locate);
    }
}

/// Some programs leave out the empty values that end a row, so a short last row tells only if no other is
/// short.
Result<> checkEnding(ReaderContext& context, const Layout& layout, qint64 rows, qint64 firstShortRow,
                     qint64 line)
{
    if (rows < 2 || firstShortRow != rows - 1)
        return {};
    const QByteArray last
        = TRY(decodeBlock(context.file, layout.dialect.encoding, (context.file.size - 1) / kBlockBytes));
    if (!last.endsWith('\n') && !last.endsWith('\r'))
        context.findings.addAs(
            Severity::Warning, "schema.columns",
            {.where = QString("line %1").arg(line),
             .message = "The file ends in the middle of a row. It may have been cut short.",
             .row = firstShortRow});
    return {};
}

Result<> checkSchema(const ReaderContext& context, const Layout& layout, FindingList& findings)
{
    constexpr qint64 kRowsToJudgeBy = 10'000;
    SchemaCheck schema(layout, context.rule, context.inputs, findings);
    RecordReader reader(context.file, layout.dialect, layout.firstRow);
    qint64 row = 0;
    return forEachRecord(reader, [&](const Record& record) -> Result<> {
        if (const Position& start = record.start(); row == kRowsToJudgeBy)
            schema.expectRows(row * context.file.size / (start.block * kBlockBytes + start.offset));
        schema.checkRow(record, row++);
        return {};
    });
}

} // namespace

Result<> checkPlainText(ReaderContext& context, Encoding encoding)
{
    context.inspection.savedAs = nameOf(encoding);
    return readBody(context, {.name = context.file.name, .isText = true, .columns = {"Text"}, .width = 1},
                    {encoding}, {}, [&](const Record& line, qint64 row) {
                        const auto place = [&] {
                            return Finding{.where = QString("line %1").arg(line.start().line), .row = row};
                        };
                        context.leaks.searchLine(line.bytes(), std::cref(place));
                        context.checkCharacters(line.bytes(), std::cref(place));
                    });
}

Result<> checkTable(ReaderContext& context, Encoding encoding)
{
    const Layout layout = TRY(detectLayout(context.file, encoding, context.rule.wantedColumns()));
    context.settleType(layout.dialect.separator == '\t' ? kTsv : kCsv);
    context.inspection.savedAs = layout.describe();
    checkSummary(context, layout);

    Table table{.name = context.file.name, .columns = layout.header.texts()};
    table.width = table.columns.size();
    for (const Record& title : layout.aboveHeader) {
        table.aboveHeader.push_back(title.texts());
        checkFields(context, title, -1);
    }
    checkFields(context, layout.header, -1);

    // Each core parses the file for itself, which costs no more than handing rows from one to the other.
    const bool hasSchema
        = context.needsFindings() && !(context.rule.columns.empty() && context.rule.key.isEmpty());
    FindingList ofSchema = context.findings.branch();
    ComparisonCount comparison(context.rule, layout);
    std::pair<qint64, qint64> firstShort{-1, 0}; // Its row and line.
    Result<> held;
    Result<> read;
    onBothCores(
        hasSchema && context.file.size > kBlockBytes,
        [&] { held = hasSchema ? checkSchema(context, layout, ofSchema) : Result<>(); },
        [&] {
            read = readBody(context, table, layout.dialect, layout.firstRow,
                            [&](const Record& record, qint64 row) {
                                if (record.size() < layout.header.size() && firstShort.first < 0)
                                    firstShort = {row, record.start().line};
                                comparison.addRow(record);
                                checkFields(context, record, row);
                            });
        });
    context.findings.merge(ofSchema);
    TRY(read);
    TRY(held);
    TRY(checkEnding(context, layout, context.inspection.tables.back().rowCount, firstShort.first,
                    firstShort.second));
    comparison.finish(context.inspection, context.findings);
    noteTableChecks(context);
    return {};
}

void noteTableChecks(ReaderContext& context)
{
    const ContentRule& rule = context.rule;
    QStringList& checks = context.inspection.checks;
    if (!rule.columns.empty())
        checks << "schema.columns" << "schema.value";
    if (!rule.key.isEmpty())
        checks << "schema.key";
    if (std::ranges::any_of(rule.columns, [](const ColumnRule& column) { return !column.from.isEmpty(); }))
        checks << "schema.source";
    checks << "active.formula";
}

} // namespace countersign
