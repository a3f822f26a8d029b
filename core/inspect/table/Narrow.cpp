#include "inspect/table/Narrow.h"

#include "inspect/table/Layout.h"
#include "inspect/table/NumberStyle.h"

namespace countersign {
namespace {

struct KeptColumn {
    QString name;
    size_t position = 0;
    NumberStyle::Marks marks = NumberStyle::Marks::AsTheyAre;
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
        return faultAt(
            line, QString("the header has no column %1. Check the name, or give its other one under aliases "
                          "in the policy.")
                      .arg(missing.join(" and no ")));
    return kept;
}

/// Refuses a row whose values may have slid sideways, and so put a removed column's under a kept heading.
class RowShape {
public:
    explicit RowShape(const Record& header)
        : m_width(header.size())
    {
    }

    Result<> check(const Record& record)
    {
        const qint64 line = record.start().line;
        if (record.hasStrayQuote())
            return faultAt(line,
                           "a quote here runs on into other values. Write a quote inside a value as two.");
        // Some programs end every row, but not the header, with a separator.
        if (m_firstSize == 0)
            std::tie(m_firstSize, m_firstLine) = std::pair(record.size(), line);
        if (record.extent() > m_width || record.size() > std::max(m_width, m_firstSize))
            return tooLong(line, record.size());
        return m_firstSize > m_width && record.size() < m_firstSize ? tooLong(m_firstLine, m_firstSize)
                                                                    : Result<>();
    }

private:
    Failure tooLong(qint64 line, size_t size) const
    {
        return faultAt(
            line, QString("this row has %1 values, but the header has %2. Put quotes round any value that "
                          "holds the separator.")
                      .arg(size)
                      .arg(m_width));
    }

    size_t m_width;
    size_t m_firstSize = 0;
    qint64 m_firstLine = 0;
};

/// Checks each row and settles how numbers are written. A column's last value can change how its first is
/// read, so this takes a pass of its own.
Result<> surveyRows(const Source& table, const Layout& layout, NumberForm numbers,
                    std::vector<KeptColumn>& kept)
{
    using enum NumberStyle::Marks;
    std::vector<NumberStyle> styles(kept.size());
    RecordReader reader(table, layout.dialect, layout.firstRow);
    RowShape shape(layout.header);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        TRY(shape.check(record));
        for (size_t column = 0; column < kept.size(); ++column)
            styles[column].note(record[kept[column].position], record.start().line);
        return {};
    }));

    if (numbers != NumberForm::Plain)
        return {};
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
    for (const KeptColumn& column : kept)
        appendField(out, plainNumber(record[column.position], column.marks), kept.size() == 1);
    out.back() = '\n';
}

} // namespace

Result<> narrowTable(const Source& table, const std::vector<WantedColumn>& columns, const ChunkSink& sink,
                     NumberForm numbers)
{
    Layout layout = TRY(detectLayout(table, columns));
    if (layout.header.size() == 0) // A fault on the first line says more than "empty" would.
        TRY(RecordReader(table, layout.dialect, layout.firstRow).next());
    std::vector<KeptColumn> kept = TRY(locateColumns(layout, columns));
    layout.dialect.skipsSpaces = layout.isSpacedOut();
    TRY(surveyRows(table, layout, numbers, kept));

    QByteArray out;
    for (const KeptColumn& column : kept)
        appendField(out, column.name.toStdString(), false);
    out.back() = '\n';

    RecordReader reader(table, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        appendRow(out, record, kept);
        return out.size() < kChunkBytes ? Result<>() : sink(std::exchange(out, {}));
    }));
    return sink(out);
}

} // namespace countersign
