#include "inspect/leaks/SourcePieces.h"

#include "base/Limits.h"
#include "inspect/workbook/Workbook.h"

#include <QRegularExpression>

namespace countersign {

namespace {

template <class Visit>
void forEachBetween(std::string_view text, std::string_view separators, Visit visit)
{
    for (size_t begin = 0; begin < text.size();) {
        const size_t end = std::min(text.find_first_of(separators, begin), text.size());
        if (end > begin)
            visit(text.substr(begin, end - begin));
        begin = end + 1;
    }
}

/// Words match wherever they stand. A number must be a whole piece, and may have commas, spaces or dashes in
/// it.
void cutUp(const QByteArray& bytes, const PieceVisitor& visit)
{
    forEachBetween({bytes.constData(), static_cast<size_t>(bytes.size())}, "<>\n",
                   [&](std::string_view line) {
                       visit(line);
                       forEachBetween(line, "\"\t\r;|&=?", [&](std::string_view field) {
                           if (field.size() < line.size())
                               visit(field);
                           forEachBetween(field, " ,:/+$()[]{}", [&](std::string_view word) {
                               if (word.size() < field.size())
                                   visit(word);
                           });
                       });
                   });
}

QByteArray withoutJsonEscapes(const QByteArray& bytes)
{
    static const QRegularExpression escape(R"(\\u([0-9a-fA-F]{4}))");
    const QString text = QString::fromUtf8(bytes);
    QString plain;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : escape.globalMatch(text)) {
        plain.append(text.sliced(copied, match.capturedStart() - copied))
            .append(QChar(match.captured(1).toUShort(nullptr, 16)));
        copied = match.capturedEnd();
    }
    return (plain + text.sliced(copied)).toUtf8();
}

} // namespace

Result<> forEachPieceHeard(const Source& heard, const PieceVisitor& visit)
{
    const auto book = TRY(Workbook::open(heard));
    if (!book)
        return heard.readInChunks([&](QByteArrayView bytes) -> Result<> {
            cutUp(withoutJsonEscapes(bytes.toByteArray().replace("&amp;", "&")), visit);
            return {};
        });
    for (const SheetEntry& sheet : book->sheets) {
        if (sheet.hasCells)
            TRY(book->read(sheet, {[&](const SheetRow& row) {
                               for (size_t column = 0; column < row.record.size(); ++column)
                                   visit(row.record[column]);
                               return true;
                           }}));
    }
    return {};
}

Result<> forEachPieceSent(const Source& sent, const PieceVisitor& visit)
{
    constexpr size_t kShortestEncoded = 7;
    const QByteArray bytes
        = withoutJsonEscapes(QByteArray::fromPercentEncoding(TRY(sent.readAll(kMaxHeldBytes))));
    cutUp(bytes, [&](std::string_view piece) {
        visit(piece);
        if (piece.size() < kShortestEncoded)
            return;
        QByteArray run = QByteArrayView(piece).toByteArray();
        cutUp(QByteArray::fromHex(run), visit);
        cutUp(QByteArray::fromBase64(run.replace('-', '+').replace('_', '/')), visit);
    });
    return {};
}

} // namespace countersign
