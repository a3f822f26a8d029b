#include "inspect/text/Encoding.h"

#include "base/Decoding.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <algorithm>

namespace countersign {
namespace {

/// By its mark, or by two characters of UTF-16, which some programs write without one.
std::optional<Encoding> declaredEncoding(const QByteArray& start)
{
    const bool twoUnits = start.size() == 4;
    if (twoUnits && start[0] && !start[1] && start[2] && !start[3])
        return Encoding::Utf16Le;
    if (twoUnits && !start[0] && start[1] && !start[2] && start[3])
        return Encoding::Utf16Be;
    return fromName<Encoding>(markedEncoding(start.left(3))); // Too few for UTF-32's, which is not read.
}

/// The controls that no text has. Tabs, line and page breaks, escapes and DOS's end mark are not among them.
bool holdsBinary(const QByteArray& bytes)
{
    unsigned char found = 0;
    for (const unsigned char byte : bytes)
        found |= static_cast<unsigned char>(byte < 0x07)
                 | static_cast<unsigned char>(byte >= 0x0E && byte < 0x1A);
    return found != 0;
}

bool isAscii(const QByteArray& bytes)
{
    unsigned char all = 0;
    for (const unsigned char byte : bytes)
        all |= byte;
    return all < 0x80;
}

/// What UTF-8 makes of a file, a block at a time.
struct Utf8Census {
    QStringDecoder decoder{QStringConverter::Utf8};
    bool hasSequences = false;
    bool isLastAscii = true;

    void add(const QByteArray& bytes)
    {
        if (std::exchange(isLastAscii, isAscii(bytes)) && isLastAscii) // No sequence is open, or begins.
            return;
        const QString text = decoder(bytes);
        hasSequences = hasSequences || (!isLastAscii && std::ranges::any_of(text, [](QChar c) {
                           return c.unicode() >= 0x80 && c != QChar::ReplacementCharacter;
                       }));
    }
};

Result<qint64> firstLineThatIsNotUtf8(const Source& source)
{
    QStringDecoder decoder(QStringConverter::Utf8);
    qint64 line = 1;
    for (qint64 offset = 0; offset < source.size; offset += kBlockBytes) {
        const QString text = decoder(TRY(source.read(offset, kBlockBytes)));
        if (decoder.hasError())
            return line + text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n');
        line += text.count('\n');
    }
    return line;
}

Result<QByteArray> decodeUtf16Block(const Source& source, Encoding encoding, qint64 block)
{
    // One unit more than the block, so that a pair which straddles its end belongs to it whole.
    const QByteArray bytes = TRY(source.read(block * kBlockBytes, kBlockBytes + 2));
    QString units = decodeText(bytes, nameOf(encoding)).text;
    if (units.size() > kBlockBytes / 2 && !units.back().isLowSurrogate())
        units.chop(1);
    if (!units.isEmpty()
        && (block == 0 ? units.front() == QChar::ByteOrderMark : units.front().isLowSurrogate()))
        units.remove(0, 1);
    if (bytes.size() % 2 != 0 || !units.isValidUtf16())
        return fail(ErrorCode::InputInvalid, "The file begins as UTF-16 text, but is cut short or damaged.");
    return units.toUtf8();
}

} // namespace

Result<std::optional<Encoding>> detectEncoding(const Source& source)
{
    const auto declared = declaredEncoding(TRY(source.read(0, 4)));
    const bool wide = declared.value_or(Encoding::Utf8) != Encoding::Utf8;
    Utf8Census census;
    for (qint64 block = 0; block * kBlockBytes < source.size; ++block) {
        const QByteArray bytes = TRY(decodeBlock(source, declared.value_or(Encoding::Utf8), block));
        if (holdsBinary(bytes))
            return std::nullopt;
        if (!wide)
            census.add(bytes);
    }
    if (wide)
        return declared;
    census.add("\n\n\n"); // Shows up a sequence that the file's end cut short.
    if (!census.decoder.hasError())
        return Encoding::Utf8;
    if (!declared && !census.hasSequences)
        return Encoding::Windows1252;
    return faultAt(TRY(firstLineThatIsNotUtf8(source)),
                   "this is not UTF-8, though other parts of the file are. Save the whole file as UTF-8.");
}

Result<QByteArray> decodeBlock(const Source& source, Encoding encoding, qint64 block)
{
    if (encoding == Encoding::Utf16Le || encoding == Encoding::Utf16Be)
        return decodeUtf16Block(source, encoding, block);
    QByteArray bytes = TRY(source.read(block * kBlockBytes, kBlockBytes));
    if (encoding == Encoding::Windows1252)
        return decodeText(bytes, nameOf(encoding)).text.toUtf8();
    constexpr QByteArrayView kUtf8Mark = "\xEF\xBB\xBF";
    return block == 0 && bytes.startsWith(kUtf8Mark) ? bytes.sliced(kUtf8Mark.size()) : bytes;
}

Result<QByteArray> decodeWhole(const Source& source, Encoding encoding)
{
    QByteArray text;
    text.reserve(std::min(source.size, kMaxHeldBytes));
    for (qint64 block = 0; block * kBlockBytes < source.size; ++block)
        TRY(appendingTo(text)(TRY(decodeBlock(source, encoding, block))));
    return text;
}

bool namesWindows1252(const QString& charset)
{
    static const QRegularExpression names(R"(\A(iso[-_]?8859-?1|l(atin)?1|(us-)?ascii|(windows-|cp)1252)\z)",
                                          QRegularExpression::CaseInsensitiveOption);
    return charset.contains(names);
}

Result<bool> readsAsWestern(const Source& source)
{
    static const QRegularExpression unlikely(
        R"([^\x00-\x7F\xA0]{4,}|[\x80-\x9F\x{FFFD}]|(?<![\d ])[ƒ‚†‡ˆ‰˜‹›][^\x00-\x3F]|(?<=\pL)[¡-¬¯±-³¶¸¹»-¿]+(?=\pL))");
    qint64 foreign = 0;
    qint64 odd = 0;
    for (qint64 block = 0; block * kBlockBytes < source.size && foreign < kKiB; ++block) {
        const QByteArray bytes = TRY(source.read(block * kBlockBytes, kBlockBytes));
        if (isAscii(bytes))
            continue;
        foreign += std::ranges::count_if(bytes, [](unsigned char byte) { return byte >= 0x80; });
        for (const QRegularExpressionMatch& match :
             unlikely.globalMatch(decodeText(bytes, nameOf(Encoding::Windows1252)).text))
            odd += match.capturedLength();
    }
    return odd < 2 || 4 * odd < foreign;
}

} // namespace countersign
