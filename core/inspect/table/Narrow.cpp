#include "inspect/table/Narrow.h"

#include "inspect/table/CsvText.h"
#include "inspect/table/Layout.h"
#include "inspect/table/NumberStyle.h"
#include "inspect/table/RowShape.h"

#include <charconv>

namespace countersign {
namespace {

struct KeptColumn {
    QString name;
    size_t position = 0;
    NumberStyle::Marks marks = NumberStyle::Marks::AsTheyAre;
    std::optional<ColumnKind> kind; ///< Of the values so far.

    void noteKindOf(std::string_view value);
};

ColumnKind kindOfValue(std::string_view value)
{
    constexpr std::string_view kDateShape = "0000-00-00";
    const auto fits = [](char shape, char letter) {
        return shape == '0' ? letter >= '0' && letter <= '9' : letter == shape;
    };
    if (std::ranges::equal(kDateShape, value.substr(0, kDateShape.size()), fits))
        return ColumnKind::Date;
    if (value.starts_with('+'))
        value.remove_prefix(1);
    double number = 0;
    return std::from_chars(value.begin(), value.end(), number).ptr == value.end() ? ColumnKind::Number
                                                                                  : ColumnKind::Text;
}

void KeptColumn::noteKindOf(std::string_view value)
{
    constexpr std::array<std::string_view, 7> kNoValue{"", "NA", "N/A", "n/a", "#N/A", "null", "NULL"};
    value = trimmed(value);
    if (kind == ColumnKind::Text || std::ranges::count(kNoValue, value) > 0)
        return;
    const ColumnKind own = kindOfValue(value);
    kind = kind.value_or(own) == own ? own : ColumnKind::Text;
}

/// Checks each row and settles how numbers are written. A column's last value can change how its first is
/// read, so this takes a pass of its own.
Result<> surveyRows(const Source& table, const Layout& layout, std::vector<KeptColumn>& kept)
{
    using enum NumberStyle::Marks;
    std::vector<NumberStyle> styles(kept.size());
    RecordReader reader(table, layout.dialect, layout.firstRow);
    RowShape shape(layout);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        TRY(shape.check(record));
        for (size_t column = 0; column < kept.size(); ++column)
            styles[column].note(record[kept[column].position], record.start().line);
        return {};
    }));

    const bool hasDecimalCommas
        = std::ranges::find(styles, DecimalComma, &NumberStyle::marks) != styles.end();
    for (size_t column = 0; column < kept.size(); ++column) {
        const NumberStyle::Marks marks = styles[column].marks();
        // Where commas separate fields, a quoted "1,2" is as likely to be a list as a number.
        if (layout.dialect.separator == ',' && marks != DecimalPoint)
            continue;
        const bool doubtsPoint = marks == UnsurePoint && layout.dialect.separator == ';'
                                 && std::ranges::none_of(styles, &NumberStyle::provesDecimalPoint);
        if (doubtsPoint || (marks == UnsureComma && !hasDecimalCommas))
            return faultAt(styles[column].firstMarkedLine(),
                           QString("the %1 in \"%2\" could mark decimals or thousands. Save the file with "
                                   "commas between values, and with no grouping in its numbers.")
                               .arg(doubtsPoint ? "point" : "comma", kept[column].name));
        kept[column].marks = marks == UnsureComma ? DecimalComma : marks;
    }
    return {};
}

void appendRow(std::string& out, const Record& record, std::vector<KeptColumn>& kept)
{
    for (KeptColumn& column : kept) {
        const std::string_view value = record[column.position];
        const auto append = [&](std::string_view written) {
            appendCsvField(out, written);
            column.noteKindOf(written);
        };
        if (kept.size() == 1 && trimmed(value).empty()) // A blank line would not be read as a row.
            out.append("\"").append(value).append("\",");
        else if (column.marks == NumberStyle::Marks::AsTheyAre)
            append(value);
        else
            append(plainNumber(value, column.marks));
    }
    out.back() = '\n';
}

} // namespace

Result<std::vector<ColumnKind>> narrowTable(const Source& table, const std::vector<WantedColumn>& columns,
                                            const ChunkSink& sink)
{
    Layout layout = TRY(detectLayout(table, columns));
    if (layout.header.size() == 0) // A fault on the first line says more than "empty" would.
        TRY(RecordReader(table, layout.dialect, layout.firstRow).next());
    std::vector<KeptColumn> kept;
    for (const size_t position : TRY(layout.locate(columns)))
        kept.push_back({columns[kept.size()].name, position});
    layout.dialect.skipsSpaces = layout.isSpacedOut();
    TRY(surveyRows(table, layout, kept));

    std::string out;
    for (const KeptColumn& column : kept)
        appendCsvField(out, column.name.toStdString());
    out.back() = '\n';

    RecordReader reader(table, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        appendRow(out, record, kept);
        return std::ssize(out) < kChunkBytes ? Result<>() : sink(std::exchange(out, {}));
    }));
    TRY(sink(out));
    std::vector<ColumnKind> kinds;
    std::ranges::transform(kept, std::back_inserter(kinds),
                           [](const KeptColumn& column) { return column.kind.value_or(ColumnKind::Text); });
    return kinds;
}

} // namespace countersign
