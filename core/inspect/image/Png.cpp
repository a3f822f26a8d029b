#include "inspect/archive/Inflate.h"
#include "inspect/image/Images.h"

#include <QRegularExpression>
#include <QtEndian>

namespace countersign {
namespace {

constexpr qsizetype kPngSignatureBytes = 8;
constexpr qsizetype kChunkFrameBytes = 12; // Its length, type and checksum.
constexpr qint64 kMaxPngPropertyBytes = 64 * kMiB;

Result<QByteArray> inflated(const QByteArray& compressed)
{
    QByteArray bytes;
    TRY(inflateAll(compressed, appendingTo(bytes, kMaxPngPropertyBytes)));
    return bytes;
}

/// How many bytes the header's pixels take, with the filter byte of each row of each pass.
qint64 expectedPixelBytes(const QByteArray& header)
{
    struct Pass {
        int x, y, stepX, stepY;
    };
    static constexpr auto kAdam7 = std::to_array<Pass>(
        {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}});
    static const QMap<char, int> channels{{0, 1}, {2, 3}, {3, 1}, {4, 2}, {6, 4}};
    const qint64 width = qFromBigEndian<quint32>(header.constData());
    const qint64 height = qFromBigEndian<quint32>(header.constData() + 4);
    const auto bytesOf = [&](const Pass& pass) {
        const qint64 columns = (width - pass.x + pass.stepX - 1) / pass.stepX;
        const qint64 rows = (height - pass.y + pass.stepY - 1) / pass.stepY;
        return columns == 0 ? 0 : rows * (1 + (columns * header[8] * channels.value(header[9]) + 7) / 8);
    };
    return header[12] == 0
               ? bytesOf({0, 0, 1, 1})
               : std::transform_reduce(kAdam7.begin(), kAdam7.end(), qint64{0}, std::plus(), bytesOf);
}

void addPngText(const QByteArray& keyword, const QByteArray& text, ImageProperties& properties)
{
    static const QRegularExpression routine(
        R"(\A(software|creation time|date:\w+|dpi|gamma|exif:(pixel.dimension|colorspace|exifoffset))\z)",
        QRegularExpression::CaseInsensitiveOption);
    const QString name = QString::fromLatin1(keyword);
    if (name == "XML:com.adobe.xmp")
        properties.addXmp(text);
    else
        properties.addText(name, text, PropertyList::routineIf(name.contains(routine)));
}

/// The chunks that say only how to draw it, with the most that each can hold. A second of a kind is never
/// used.
using AppearanceChunks = QMap<QByteArray, qsizetype>;

Result<> readPngProperty(const QByteArray& type, const QByteArray& data, AppearanceChunks& expected,
                         ImageProperties& properties)
{
    const QByteArray name = data.left(data.indexOf('\0'));
    const QByteArray rest = data.mid(name.size() + 1);
    if (type == "eXIf")
        return properties.addExif(data);
    if (type == "tEXt") {
        addPngText(name, rest, properties);
    } else if (type == "zTXt") {
        addPngText(name, TRY(inflated(rest.mid(1))), properties);
    } else if (type == "iTXt") {
        // Two flags, a language and a translated name come before the text.
        const qsizetype start = rest.indexOf('\0', rest.indexOf('\0', 2) + 1) + 1;
        const QByteArray text = rest.startsWith('\1') ? TRY(inflated(rest.mid(start))) : rest.mid(start);
        addPngText(name, rest.mid(2, start - 2).replace('\0', ' ') + text, properties);
    } else if (type == "iCCP") {
        properties.addColourProfile(name + TRY(inflated(rest.mid(1))));
    } else if (!expected.contains(type) || data.size() > expected.take(type)) {
        properties.addOpaque("Chunk " + QString::fromLatin1(type), data, 64 * kKiB);
    }
    return {};
}

Result<> checkPngPixels(const QByteArray& bytes, const QByteArray& header, const QByteArray& compressed,
                        ReaderContext& context)
{
    TRY(checkFrames(bytes, 1, context));
    const Finding place{.where = "its pixels", .page = 0};
    qint64 surplus = -expectedPixelBytes(header);
    const auto leftOver = inflateAll(compressed, [&](QByteArrayView piece) {
        return (surplus += piece.size()) > 0 ? fail(ErrorCode::Cancelled, {}) : Result<>();
    });
    if (surplus > 0 || TRY(leftOver) > 0)
        context.report("hidden.attachment", place.saying("It has more data than its width and height show."));
    return {};
}

} // namespace

Result<> readPng(ReaderContext& context)
{
    constexpr qsizetype kHeaderBytes = 13;
    const QByteArray bytes = TRY(context.file.readAll(kMaxHeldBytes));
    ImageProperties properties(context);
    AppearanceChunks expected{{"PLTE", 768}, {"tRNS", 256}, {"gAMA", 4}, {"cHRM", 32}, {"sRGB", 1},
                              {"sBIT", 4},   {"bKGD", 6},   {"pHYs", 9}, {"cICP", 4}};
    QByteArray header;
    QByteArray compressed;
    qsizetype at = kPngSignatureBytes;
    for (QByteArray type; type != "IEND";) {
        const qsizetype length = at + kChunkFrameBytes <= bytes.size()
                                     ? qFromBigEndian<quint32>(bytes.constData() + at)
                                     : bytes.size();
        if (at + kChunkFrameBytes + length > bytes.size())
            return pictureDamaged();
        type = bytes.sliced(at + 4, 4);
        const QByteArray data = bytes.sliced(at + 8, length);
        at += kChunkFrameBytes + length;
        if (header.isEmpty() && (type != "IHDR" || length != kHeaderBytes))
            return pictureDamaged();
        if (header.isEmpty())
            header = data;
        else if (type == "IDAT")
            compressed += data;
        else if (type == "acTL" || type == "fcTL" || type == "fdAT")
            context.reportOfWholeFile("uninspected.unsupported",
                                      "It is animated, and only its first frame is shown.");
        else if (type != "IEND" || length > 0)
            TRY(readPngProperty(type, data, expected, properties));
    }
    context.inspection.pageCount = 1;
    TRY(properties.finish(bytes.sliced(at)));
    return context.needsTables() ? checkPngPixels(bytes, header, compressed, context) : Result<>();
}

} // namespace countersign
