#include "inspect/sources/SourceTables.h"

#include "base/Decoding.h"
#include "base/Text.h"
#include "findings/MediaTypes.h"
#include "inspect/FileType.h"
#include "inspect/Utf8.h"
#include "inspect/sources/SlidRows.h"
#include "inspect/table/CsvText.h"
#include "inspect/table/KeyIndex.h"
#include "inspect/table/RowShape.h"
#include "inspect/workbook/Workbook.h"

#include <QRegularExpression>
#include <QStringDecoder>

namespace countersign {

namespace {

enum class SourceKind : std::uint8_t { Separated, Page, Json, Pdf, Sheets };

/// A source whose format is known. Its text is in an encoding that the readers take.
struct OpenSource {
    SourceKind kind = SourceKind::Separated;
    Source content;
    Encoding encoding = Encoding::Utf8;
    std::shared_ptr<const Workbook> book;

    Result<QByteArray> wholeText() const { return decodeWhole(content, encoding); }
};

Failure isNoTable(const QString& type)
{
    return damaged(
        QString("its content is %1, whatever its name says, and no table can be read from that. Save it "
                "as CSV or xlsx.")
            .arg(type));
}

QString charsetIn(const QString& text)
{
    static const QRegularExpression charset(R"((?:\A[^<]*|<meta[^<>]*)charset\s*=\s*["']?([\w-]+))",
                                            QRegularExpression::CaseInsensitiveOption);
    return charset.match(text).captured(1);
}

Result<Source> decodedFrom(const Source& source, const QString& encoding)
{
    if (!QStringDecoder(encoding.toLatin1().constData()).isValid())
        return damaged(QString("there is no encoding \"%1\".").arg(encoding.left(40)));
    const DecodedText decoded = decodeText(TRY(source.readAll(kMaxHeldBytes)), encoding);
    if (decoded.hasError)
        return damaged(QString("it is not text in the encoding %1.").arg(encoding));
    return Source::of(source.name, decoded.text.toUtf8());
}

SourceKind kindOfText(const QByteArray& start, const QString& contentType)
{
    static const QRegularExpression json(R"(\A\s*(\{\s*["}]|\[\s*([{\[\]]|"[^"\n]*"\s*[,\]])))");
    static const QRegularExpression markup(R"(\A\s*<[!?a-zA-Z])");
    const QString opening = QString::fromUtf8(start.left(4 * kKiB));
    if (opening.contains(json))
        return SourceKind::Json;
    const bool isPage = opening.contains(markup) || (contentType.startsWith(kHtml) && opening.contains("</"));
    return isPage ? SourceKind::Page : SourceKind::Separated;
}

Result<OpenSource> openText(const Source& source, const TableWish& wish, const QByteArray& start)
{
    auto detected = detectEncoding(source);
    const bool isLegacy = !detected || *detected == Encoding::Windows1252;
    QString declared = wish.spec.encoding;
    if (declared.isEmpty() && isLegacy)
        declared = charsetIn(wish.contentType);
    if (declared.isEmpty() && isLegacy && start.trimmed().startsWith('<'))
        declared = charsetIn(QString::fromLatin1(start.left(4 * kKiB)));
    if (!declared.isEmpty() && isLegacy && !namesWindows1252(declared)) {
        const Source text = TRY(decodedFrom(source, declared));
        return OpenSource{kindOfText(TRY(text.read(0, 4 * kKiB)), wish.contentType), text};
    }

    const std::optional<Encoding> encoding = TRY(std::move(detected));
    if (!encoding)
        return isNoTable(sniffType(start));
    if (*encoding == Encoding::Windows1252 && declared.isEmpty() && !TRY(readsAsWestern(source)))
        return damaged(
            "its encoding cannot be told: it is not UTF-8, and would be garbled as Windows-1252. Save it "
            "as UTF-8, or name its encoding, such as Shift_JIS or Windows-1251.");
    return OpenSource{kindOfText(TRY(decodeBlock(source, *encoding, 0)), wish.contentType), source,
                      *encoding};
}

Result<OpenSource> openSource(const Source& source, const TableWish& wish)
{
    const QByteArray start = TRY(source.read(0, kBlockBytes));
    const QString signedAs = typeBySignature(start, source.name);
    if (signedAs == kPdf)
        return OpenSource{SourceKind::Pdf, source};
    if (!signedAs.isEmpty()) {
        const auto book = TRY(Workbook::open(source));
        return book ? Result<OpenSource>({.kind = SourceKind::Sheets, .book = book})
                    : isNoTable(sniffType(start));
    }
    const QByteArray opening = start.left(2 * kKiB);
    if (opening.contains("urn:schemas-microsoft-com:office:spreadsheet") && opening.contains("<Workbook"))
        return isNoTable("an XML Spreadsheet of 2003");
    if (opening.startsWith("MIME-Version:") || opening.startsWith("{\\rtf"))
        return isNoTable(opening.startsWith('{') ? "a document in RTF" : "a web archive (MHTML)");
    return openText(source, wish, start);
}

Result<SourceTables> tablesInSeparated(const OpenSource& file, const TableWish& wish)
{
    constexpr qint64 kMaxBytesOfLines = 16 * kMiB;
    Layout layout = TRY(detectLayout(file.content, file.encoding, wish.spec.columns));
    if (layout.header.size() == 0) // A fault on the first line says more than "empty" would.
        TRY(RecordReader(file.content, layout.dialect, layout.firstRow).next());
    const bool isChosen = !wish.spec.columns.empty();
    if (!isChosen && layout.header.extent() < 2 && file.content.size <= kMaxBytesOfLines) {
        if (SourceTables lines = TRY(tablesInLines(viewOf(TRY(file.wholeText())), wish)); !lines.empty())
            return lines;
    }
    layout.dialect.skipsSpaces = layout.isSpacedOut();

    SourceTable model{.header = layout.header, .hasRowNumbers = true};
    const bool isHeadless = !isChosen && nameColumnsIfHeadless(model.header, wish.isKey);
    TableBuilder builder(std::move(model), wish);
    RecordReader reader(file.content, layout.dialect, isHeadless ? layout.header.start() : layout.firstRow);
    builder.noteTitles(layout);
    RowShape shape(layout);
    const SlidRows slides(file.content, layout);
    const RemarkSet slid{{Remark::Kind::Slid}};
    const RemarkSet none;
    bool isFirst = true;
    TRY(forEachRecord(reader, [&](const Record& record) -> Result<> {
        if (std::exchange(isFirst, false))
            builder.reserve(file.content.size, record);
        // A row that has slid is no evidence, but need not cost the others theirs.
        if (auto sound = shape.check(record); !sound)
            return isChosen ? sound : Result<>();
        return builder.add(record,
                           builder.width() == layout.header.size() && slides.hasSlid(record) ? slid : none);
    }));
    return builder.finish();
}

Result<SourceTables> tablesInOpened(const OpenSource& file, const TableWish& wish)
{
    if (file.kind == SourceKind::Separated)
        return tablesInSeparated(file, wish);
    if (file.kind == SourceKind::Sheets)
        return tablesInWorkbook(*file.book, wish);
    if (file.kind == SourceKind::Pdf)
        return tablesInPdf(TRY(file.content.readAll(kMaxHeldBytes)), wish);

    const QByteArray text = TRY(file.wholeText());
    SourceTables tables
        = TRY((file.kind == SourceKind::Page ? tablesInPage : tablesInJson)(viewOf(text), wish));
    for (int number = 0; SourceTable & table : tables)
        table.name = QString::number(++number);
    return tables;
}

bool shareAKey(const RowStore& first, const RowStore& second)
{
    const std::vector<RowNumber> found = KeyIndex({&first, {0}}, Matching::Case).findAll({&second, {0}});
    return 2 * std::ranges::count(found, kNoRow) < std::ssize(found);
}

/// Cards and JSON have no header on any line, and the names of their fields cannot be guessed.
Failure lacksColumns(const SourceTables& tables, const TableWish& wish)
{
    constexpr qsizetype kMostNamed = 12;
    constexpr qsizetype kLongestName = 40;
    const auto missingIn = [&](const SourceTable& table) {
        QStringList names;
        for (const WantedColumn& column : wish.spec.columns) {
            if (Layout{.header = table.header}.find(column).empty())
                names << '"' + column.name + '"';
        }
        return names;
    };
    const SourceTable& nearest = *std::ranges::min_element(tables, {}, [&](const SourceTable& table) {
        return std::pair(table.isUnseen, missingIn(table).size());
    });
    const QStringList missing = missingIn(nearest);
    if (missing.isEmpty() || tables.front().hasRowNumbers) {
        const auto found = Layout{.header = tables.front().header}.locate(wish.spec.columns);
        return found ? damaged("no table that it shows has these columns.") : Failure(found.error());
    }
    QString message = QString("it has no column %1.").arg(missing.join(" and no "));
    if (nearest.header[0] == kIdentifierColumn)
        message += QString(" Its products are in no table, so their key is called \"%1\".")
                       .arg(kIdentifierColumn);
    QStringList names;
    for (const QString& name : nearest.header.texts().mid(0, kMostNamed))
        names << '"' + name.simplified().left(kLongestName) + '"';
    return damaged(wish.mayQuoteHeadings ? message + " Its columns are " + names.join(", ") + '.' : message);
}

/// Why a table that lacks the wanted columns may have more of the chosen one's records. Empty if it cannot.
QString shortfallFor(const SourceTable& chosen, const SourceTable& unread, const TableWish& wish)
{
    if (unread.isUnseen || unread.rows.size() == 0 || unread.header[0] == kIdentifierColumn)
        return {};
    const std::vector<size_t> key = Layout{.header = unread.header}.find(wish.spec.columns.front());
    const bool hasOtherKeys
        = key.empty()
              ? unread.followsHeader
              : std::ranges::count(
                    KeyIndex({&chosen.rows, {0}}, Matching::Case).findAll({&unread.rows, {key.front()}}),
                    kNoRow)
                    > 0;
    if (!hasOtherKeys || (!unread.followsHeader && !wish.spec.sheet.isEmpty()))
        return {};
    return QString("%1 under headings that lack the chosen columns, and could not be read.")
        .arg(unread.hasRowNumbers ? QString("From row %1 the list goes on").arg(unread.rows.numberOf(0))
                                  : QString("The list goes on"));
}

Result<SourceTable> chooseAmong(SourceTables tables, SourceKind kind, const TableWish& wish)
{
    const auto isNamed = [&](const SourceTable& table) { return table.name == wish.spec.sheet; };
    const auto fits = [](const SourceTable& table) { return table.hasWantedColumns && !table.isUnseen; };
    std::ranges::stable_partition(tables, isNamed);
    const auto others = std::ranges::stable_partition(tables, fits);
    if (tables.empty())
        return damaged("no table was found in it.");
    if (others.begin() == tables.begin())
        return lacksColumns(tables, wish);

    SourceTable chosen = std::move(tables.front());
    for (SourceTable& more : std::ranges::subrange(tables.begin() + 1, others.begin())) {
        if (kind == SourceKind::Sheets && more.name != chosen.name)
            return damaged("several of its sheets have these columns. Name the one that is meant.");
        // The same products again are another list, as in a second currency, and not more of this one.
        if (kind == SourceKind::Page && shareAKey(chosen.rows, more.rows) && isNamed(chosen))
            continue;
        if (wish.isVerbatim && more.columnNames() != chosen.columnNames())
            return damaged("several of its tables have these columns, among different others. Save the one "
                           "that is meant as CSV.");
        chosen.append(more);
        chosen.isTyped = chosen.isTyped && more.isTyped;
        chosen.uncalculated.merge(more.uncalculated);
    }
    if (chosen.rows.isFull())
        return tooLargeToHold();
    for (const SourceTable& unread : others) {
        if (chosen.shortfall.isEmpty() && !wish.isVerbatim)
            chosen.shortfall = shortfallFor(chosen, unread, wish);
    }

    const auto wanted
        = Layout{.header = chosen.header}.locate(wish.spec.columns).value_or(std::vector<size_t>());
    for (const auto& [column, number] : chosen.uncalculated) {
        if (!wish.isVerbatim || std::ranges::count(wanted, column) > 0)
            return faultAt(number, "a formula here was never calculated. Recalculate the workbook in a "
                                   "spreadsheet, and save it.");
    }
    return chosen;
}

/// Empty lines keep its rows' numbers.
QByteArray csvOf(const SourceTable& table)
{
    std::string csv;
    qint64 lines = 0;
    const auto addRow = [&](qint64 number, size_t width, const auto& cellAt) {
        csv.append(
            std::clamp<qint64>(number - 1 - std::exchange(lines, std::max(number, lines + 1)), 0, kMiB),
            '\n');
        for (size_t column = 0; column < std::max<size_t>(width, 1); ++column)
            appendCsvField(csv, cellAt(column));
        csv.back() = '\n';
    };
    addRow(table.header.start().line, table.header.size(),
           [&](size_t column) { return table.header[column]; });
    for (RowNumber row = 0; row < table.rows.size(); ++row)
        addRow(table.rows.numberOf(row), table.rows.widthOf(row),
               [&](size_t column) { return table.rows.cell(row, column); });
    return QByteArray::fromStdString(csv);
}

} // namespace

Result<SourceTables> tablesIn(const Source& source, const TableWish& wish)
{
    return tablesInOpened(TRY(openSource(source, wish)), wish);
}

Result<SourceTable> chosenTableIn(const Source& source, const TableWish& wish)
{
    const OpenSource file = TRY(openSource(source, wish));
    return chooseAmong(TRY(tablesInOpened(file, wish)), file.kind, wish);
}

Result<Source> tableOf(const Source& source, const TableSpec& spec)
{
    const TableWish wish{.spec = spec, .isVerbatim = true};
    const OpenSource file = TRY(openSource(source, wish));
    if (file.kind == SourceKind::Separated)
        return file.content;
    return Source::of("sheet.csv", csvOf(TRY(chooseAmong(TRY(tablesInOpened(file, wish)), file.kind, wish))));
}

PageTraits traitsOf(const Source& source, const QString& contentType)
{
    static const QRegularExpression active(R"(<(script(?![^<>]*json)|i?frame)\b|\bonload\s*=|shadowrootmode)",
                                           QRegularExpression::CaseInsensitiveOption);
    const QByteArray start = source.read(0, 4 * kKiB).value_or(QByteArray());
    if (kindOfText(start.startsWith("\xEF\xBB\xBF") ? start.sliced(3) : start, contentType)
        != SourceKind::Page)
        return {};
    return {true, QString::fromLatin1(source.readAll(kMaxHeldBytes).value_or(QByteArray())).contains(active)};
}

} // namespace countersign
