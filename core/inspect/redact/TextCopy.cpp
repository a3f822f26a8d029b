#include "base/FormulaGuard.h"
#include "findings/MediaTypes.h"
#include "inspect/FileType.h"
#include "inspect/Utf8.h"
#include "inspect/redact/CellEraser.h"
#include "inspect/redact/HiddenPassages.h"
#include "inspect/redact/XmlTree.h"
#include "inspect/table/Values.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QStringEncoder>

namespace countersign {
namespace {

Result<QString> wholeTextOf(const Source& file, Encoding encoding)
{
    constexpr qint64 kMaxCopiedTextBytes = 256 * kMiB; // Finding words in it takes ten times that.
    if (file.size > kMaxCopiedTextBytes)
        return pastLimit("256 MiB of text to copy");
    return QString::fromUtf8(TRY(decodeWhole(file, encoding)));
}

/// In the original's encoding, and with its byte-order mark if it has one.
Result<QStringEncoder> encoderLike(const Source& file, Encoding encoding)
{
    const QByteArray start = TRY(file.read(0, 3));
    const bool hasMark
        = start == "\xEF\xBB\xBF" || start.startsWith("\xFF\xFE") || start.startsWith("\xFE\xFF");
    QStringEncoder encoder(nameOf(encoding).toLatin1().constData(),
                           hasMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    if (!encoder.isValid())
        return damaged("Text cannot be written in its encoding.");
    return encoder;
}

Result<QByteArray> copyTable(const Copying& copying, Encoding encoding)
{
    const Layout layout = TRY(detectLayout(copying.file, encoding, {}));
    const QByteArray start = TRY(decodeBlock(copying.file, encoding, 0));
    const std::string lineEnd = start.contains("\r\n") ? "\r\n" : "\n";
    const char separator = layout.dialect.separator == '\0' ? ',' : layout.dialect.separator;
    const bool guardsAll = copying.redaction.stripsAll("active.formula");
    const Findings chosen = copying.redaction.ownFindings();
    QStringEncoder encoder = TRY(encoderLike(copying.file, encoding));
    CellEraser eraser(copying);
    eraser.startTable(0, layout.header);

    QByteArray bytes;
    std::string pending = start.left(4).toLower() == "sep=" ? "sep=" + (separator + lineEnd) : "";
    const auto flush
        = [&] { return appendingTo(bytes)(QByteArray(encoder(toQString(std::exchange(pending, {}))))); };
    qint64 row = -1;
    const auto write = [&](const Record& record, bool isTitle) -> Result<> {
        const size_t before = pending.size();
        for (size_t column = 0; column < record.size(); ++column) {
            if (eraser.dropsColumn(column) && (!isTitle || column > 0))
                continue;
            QString text = eraser.textOf(record, column);
            const auto isHere = [&](const Finding& finding) {
                return finding.code == "active.formula" && finding.row == row
                       && finding.column == static_cast<qint64>(column);
            };
            if ((guardsAll || std::ranges::any_of(chosen, isHere)) && isFormula(text.toStdString()))
                text = withFormulaGuards(text);
            // Only what would be misread with this separator is quoted.
            if (text.contains(separator) || text.contains('"') || text.contains('\n'))
                text = '"' + text.replace('"', "\"\"") + '"';
            pending += text.toStdString() + separator;
        }
        if (pending.size() == before)
            return record.size() == 0 ? Result<>() : damaged("No column would be left in it.");
        pending.pop_back();
        pending += lineEnd;
        return std::ssize(pending) < kChunkBytes ? Result<>() : flush();
    };
    for (const Record& title : layout.aboveHeader)
        TRY(write(title, true));
    TRY(write(layout.header, false));
    RecordReader reader(copying.file, layout.dialect, layout.firstRow);
    TRY(forEachRecord(reader, [&](const Record& record) {
        ++row;
        eraser.startRow(record);
        return write(record, false);
    }));
    TRY(flush());
    return bytes;
}

/// Only strings and numbers change, so it stays JSON, and laid out as it was.
QString copyJson(const Copying& copying, const QString& source)
{
    static const QRegularExpression value(R"("(?:[^"\\]++|\\.)*+"|-?\d[\d.eE+-]*+)");
    struct Token {
        TextRange range;
        QString original;
        QString text;
    };
    std::deque<Token> tokens;
    TextFlow flow;
    for (const QRegularExpressionMatch& match : value.globalMatch(source)) {
        const qsizetype from = tokens.empty() ? 0 : tokens.back().range.end;
        const QString written = match.captured();
        const QStringView quote = written.startsWith('"') ? u"\"" : u"";
        const QString text = written.contains('\\')
                                 ? QJsonDocument::fromJson('[' + written.toUtf8() + ']')[0].toString()
                                 : written.sliced(quote.size(), written.size() - 2 * quote.size());
        flow.addFixed(QStringView(source).sliced(from, match.capturedStart() - from));
        flow.addFixed(quote);
        flow.add(tokens.emplace_back(Token{{match.capturedStart(), match.capturedEnd()}, text, text}).text);
        flow.addFixed(quote);
    }
    WordEraser(copying).cutIn(flow);
    flow.applyCuts();

    QString copy;
    qsizetype at = 0;
    for (const Token& token : tokens) {
        if (token.text == token.original)
            continue;
        const QString list = QJsonDocument(QJsonArray{token.text}).toJson(QJsonDocument::Compact);
        copy += source.sliced(at, token.range.begin - at)
                + (source[token.range.begin] == '"' ? list.sliced(1, list.size() - 2) : "null");
        at = token.range.end;
    }
    return copy + source.sliced(at);
}

QString copyPlainText(const Copying& copying, QString text)
{
    TextFlows flows(1);
    flows.front().add(text);
    HiddenPassages(copying).cutIn(flows);
    WordEraser(copying).cutIn(flows.front());
    flows.front().applyCuts();
    return text;
}

Result<XmlNode> erasedXml(const Copying& copying)
{
    XmlNode root = TRY(XmlNode::parse(TRY(copying.file.readAll(kMaxHeldBytes))));
    const bool isDrawing = root.is(u"svg");
    TextFlows flows;
    gatherFlows(root, XmlProse::Anywhere, flows);
    root.forEach([&](XmlNode& element) {
        for (auto& [name, value] : element.attributes) {
            // A drawing's numbers are its shapes.
            if (!name.startsWith("xmlns")
                && (!isDrawing || isOneOf(withoutPrefix(name), u"id label aria-label title href")))
                flows.emplace_back().add(value);
        }
    });
    const WordEraser eraser(copying);
    for (TextFlow& flow : flows) {
        eraser.cutIn(flow);
        flow.applyCuts();
    }
    return root;
}

/// It stays a drawing if only words are to go. What else it may hide is left behind with all but its pixels.
Result<FileCopy> copySvg(const Copying& copying)
{
    const Redaction& redaction = copying.redaction;
    XmlNode root = TRY(erasedXml(copying));
    const Source erased = Source::of(copying.file.name, root.write());
    if (redaction.keepsOtherHidden && redaction.areas.empty()
        && std::ranges::all_of(redaction.removals, [](const Removal& each) { return !each.words.isEmpty(); }))
        return FileCopy{kSvg, root.write()};
    QStringList drawn;
    root.forEach([&](const XmlNode& element) {
        if (element.is(u"text"))
            drawn.append(element.allText().simplified());
    });
    copying.ledger.pictured.push_back({-1, drawn.join('\n')});
    return copyPicture(copying, erased, kSvg);
}

} // namespace

Result<std::optional<FileCopy>> copyText(const Copying& copying)
{
    const Source& file = copying.file;
    const std::optional<Encoding> encoding = TRY(detectEncoding(file));
    if (!encoding)
        return std::nullopt;
    const QString named = typeByName(file.name);
    const QByteArray start = TRY(decodeBlock(file, *encoding, 0));
    const QString type
        = typeBySignature(start, file.name) == kNotebook ? kNotebook : typeOfText(start, named);
    if (!canBeCopied(type))
        return std::nullopt;
    if (type == kSvg)
        return TRY(copySvg(copying));
    if (type == kXml)
        return FileCopy{type, TRY(erasedXml(copying)).write()};
    // A policy can have a file of any name read as a table.
    const bool hasCells = (copying.depth == 0 && !copying.redaction.columns.isEmpty())
                          || std::ranges::any_of(copying.redaction.ownFindings(),
                                                 [](const Finding& each) { return each.column >= 0; });
    if (isTableType(type) || (type == kPlainText && (isTableType(named) || hasCells)))
        return FileCopy{isTableType(named) ? named : kCsv, TRY(copyTable(copying, *encoding))};

    const QString source = TRY(wholeTextOf(file, *encoding));
    const QString copy = type == kJson || type == kJsonLines || type == kNotebook ? copyJson(copying, source)
                         : type == kHtml || type == kMarkdown ? TRY(copyPageSource(copying, source, type))
                                                              : copyPlainText(copying, source);
    QStringEncoder encoder = TRY(encoderLike(file, *encoding));
    return FileCopy{type, encoder(copy)};
}

} // namespace countersign
