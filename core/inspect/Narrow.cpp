#include "inspect/Narrow.h"

#include "inspect/Layout.h"

#include <re2/re2.h>

namespace countersign {
namespace {

/// A column to keep, and what its values say about the commas in them.
struct KeptColumn {
    QString name;
    size_t position = 0;
    bool allNumbers = true;
    bool provesDecimalComma = false;
    qint64 firstCommaLine = 0;

    bool hasCommaNumbers() const { return allNumbers && firstCommaLine > 0; }
};

Result<std::vector<KeptColumn>> locateColumns(const Layout& layout, const std::vector<WantedColumn>& wanted)
{
    if (layout.header.size() == 0)
        return fail(ErrorCode::InputInvalid, "it is empty: there is not even a header.");
    const qint64 line = layout.header.start().line;
    std::vector<KeptColumn> kept;
    QStringList missing;
    for (const WantedColumn& column : wanted) {
        const auto positions = layout.find(column);
        if (positions.size() > 1)
            return faultAt(line,
                           QString("columns %1 and %2 could both be \"%3\". Rename or remove one.")
                               .arg(columnLetters(positions[0]), columnLetters(positions[1]), column.name));
        if (positions.empty())
            missing.append('"' + column.name + '"');
        else
            kept.push_back({column.name, positions.front()});
    }
    if (!missing.isEmpty())
        return faultAt(line,
                       QString("the header has no column %1. Add it, or give its other name under aliases "
                               "in the policy.")
                           .arg(missing.join(" and no ")));
    return kept;
}

void weighCommas(KeptColumn& column, const Record& record)
{
    static const RE2 commaNumber(R"([+-]?(\d+|\d{1,3}(\.\d{3})+)(,\d+([eE][+-]?\d+)?)?)");
    static const RE2 couldBeThousands(R"([+-]?[1-9]\d{0,2},\d{3})");
    const std::string_view value = trimmed(record[column.position]);
    if (!column.allNumbers || value.find_first_of("0123456789") == std::string_view::npos)
        return; // Blanks and marks such as "n/a" say nothing either way.
    const re2::StringPiece text(value.data(), value.size());
    column.allNumbers = RE2::FullMatch(text, commaNumber);
    if (value.find(',') == std::string_view::npos)
        return;
    if (column.firstCommaLine == 0)
        column.firstCommaLine = record.start().line;
    column.provesDecimalComma = column.provesDecimalComma || !RE2::FullMatch(text, couldBeThousands);
}

/// Where commas do not separate fields, they may be decimal marks. That takes a pass of its own to settle.
Result<> findDecimalCommas(const Source& table, const Layout& layout, std::vector<KeptColumn>& kept)
{
    RecordReader reader(table, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        for (KeptColumn& column : kept)
            weighCommas(column, record);
        return {};
    }));
    if (std::ranges::any_of(kept, [](const KeptColumn& c) { return c.allNumbers && c.provesDecimalComma; }))
        return {};
    if (const auto unsure = std::ranges::find_if(kept, &KeptColumn::hasCommaNumbers); unsure != kept.end())
        return faultAt(
            unsure->firstCommaLine,
            QString("the comma in \"%1\" could mark decimals or thousands. Save the numbers with a decimal "
                    "point and no grouping.")
                .arg(unsure->name));
    return {};
}

void appendField(QByteArray& out, std::string_view value, bool isAlone)
{
    QByteArray bytes = QByteArrayView(value).toByteArray();
    // A blank line would not be read as a row.
    if (value.find_first_of(",\"\n") != std::string_view::npos || (isAlone && trimmed(value).empty()))
        bytes = '"' + bytes.replace('"', "\"\"") + '"';
    out.append(bytes).append(',');
}

void appendRow(QByteArray& out, const Record& record, const std::vector<KeptColumn>& kept)
{
    for (const KeptColumn& column : kept) {
        std::string value(record[column.position]);
        if (column.hasCommaNumbers() && value.find_first_of("0123456789") != std::string::npos) {
            std::erase(value, '.');
            std::ranges::replace(value, ',', '.');
        }
        appendField(out, value, kept.size() == 1);
    }
    out.back() = '\n';
}

} // namespace

Result<> narrowTable(const Source& table, const std::vector<WantedColumn>& columns, const ChunkSink& sink)
{
    const Layout layout = TRY(detectLayout(table, columns));
    if (layout.header.size() == 0) // A fault on the first line says more than "empty" would.
        TRY(RecordReader(table, layout.dialect, layout.firstRow).next());
    std::vector<KeptColumn> kept = TRY(locateColumns(layout, columns));
    if (layout.dialect.separator != ',')
        TRY(findDecimalCommas(table, layout, kept));

    QByteArray out;
    for (const KeptColumn& column : kept)
        appendField(out, column.name.toStdString(), false);
    out.back() = '\n';

    RecordReader reader(table, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        // Its values have slid sideways, and a removed column's may now stand under a kept heading.
        if (record.extent() > layout.header.size())
            return faultAt(
                record.start().line,
                QString("this row has %1 values, but the header has %2. Put quotes round any value that "
                        "holds the separator.")
                    .arg(record.extent())
                    .arg(layout.header.size()));
        appendRow(out, record, kept);
        return out.size() < kChunkBytes ? Result<>() : sink(std::exchange(out, {}));
    }));
    return sink(out);
}

} // namespace countersign
