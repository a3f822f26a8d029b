#include "inspect/image/Images.h"

#include <QSet>
#include <QtEndian>

#include <zlib.h>

namespace countersign {
namespace {

constexpr qsizetype kPngSignatureBytes = 8;
constexpr qsizetype kChunkFrameBytes = 12; // Its length, type and checksum.
constexpr qint64 kMaxPngPropertyBytes = 64 * kMiB;

Failure pngDamaged()
{
    return damaged("The picture is damaged or cut short.");
}

/// Says how many of the bytes were left over after the end of the stream.
Result<qint64> inflateAll(const QByteArray& compressed, const ChunkSink& sink)
{
    z_stream stream{.next_in = reinterpret_cast<const Bytef*>(compressed.constData()),
                    .avail_in = static_cast<uInt>(compressed.size())};
    if (inflateInit(&stream) != Z_OK)
        return pngDamaged();
    const auto end = qScopeGuard([&] { inflateEnd(&stream); });
    QByteArray buffer(64 * kKiB, Qt::Uninitialized);
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stream.next_out = reinterpret_cast<Bytef*>(buffer.data());
        stream.avail_out = static_cast<uInt>(buffer.size());
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return pngDamaged();
        TRY(sink({buffer.constData(), buffer.size() - stream.avail_out}));
    }
    return stream.avail_in;
}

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

bool hasColourUnderTransparency(const QImage& image)
{
    constexpr qsizetype kUsualColours = 16;
    if (!image.hasAlphaChannel())
        return false;
    const QImage pixels = image.convertToFormat(QImage::Format_ARGB32);
    QSet<QRgb> unseen;
    for (int y = 0; y < pixels.height() && unseen.size() <= kUsualColours; ++y) {
        const auto* row = reinterpret_cast<const QRgb*>(pixels.constScanLine(y));
        for (int x = 0; x < pixels.width(); ++x) {
            if (qAlpha(row[x]) == 0 && (x == 0 || row[x] != row[x - 1]))
                unseen.insert(row[x]);
        }
    }
    return unseen.size() > kUsualColours;
}

Result<> readPngProperty(const QByteArray& type, const QByteArray& data, ImageProperties& properties)
{
    // Those that say only how to draw it, with the most that each can hold.
    static const QMap<QByteArray, qsizetype> ofAppearance{{"PLTE", 768}, {"tRNS", 256}, {"gAMA", 4},
                                                          {"cHRM", 32},  {"sRGB", 1},   {"sBIT", 4},
                                                          {"bKGD", 6},   {"pHYs", 9},   {"cICP", 4}};
    const QByteArray name = data.left(data.indexOf('\0'));
    const QByteArray rest = data.mid(name.size() + 1);
    if (type == "eXIf")
        return properties.addExif(data);
    if (type == "tEXt") {
        properties.addText(QString::fromLatin1(name), rest);
    } else if (type == "zTXt") {
        properties.addText(QString::fromLatin1(name), TRY(inflated(rest.mid(1))));
    } else if (type == "iTXt") {
        // Two flags, a language and a translated name come before the text.
        const qsizetype start = rest.indexOf('\0', rest.indexOf('\0', 2) + 1) + 1;
        const QByteArray text = rest.startsWith('\1') ? TRY(inflated(rest.mid(start))) : rest.mid(start);
        properties.addText(QString::fromLatin1(name), rest.mid(2, start - 2).replace('\0', ' ') + text);
    } else if (type == "iCCP") {
        properties.addOpaque("Colour profile", name + TRY(inflated(rest.mid(1))), kMiB);
    } else if (data.size() > ofAppearance.value(type, -1)) {
        properties.addOpaque("Chunk " + QString::fromLatin1(type), data, 64 * kKiB);
    }
    return {};
}

Result<> checkPngPixels(const QByteArray& bytes, const QByteArray& header, const QByteArray& compressed,
                        ReaderContext& context)
{
    const QImage image = TRY(decodeImage(bytes, "png"));
    const Finding place{.where = "its pixels", .page = 0};
    qint64 surplus = -expectedPixelBytes(header);
    const auto leftOver = inflateAll(compressed, [&](QByteArrayView piece) {
        return (surplus += piece.size()) > 0 ? fail(ErrorCode::Cancelled, {}) : Result<>();
    });
    if (surplus > 0 || TRY(leftOver) > 0)
        context.report("hidden.attachment", place.saying("It has more data than its width and height show."));
    if (hasColourUnderTransparency(image)) {
        context.inspection.pageCount = 2;
        context.report(
            "hidden.metadata",
            {.where = place.where,
             .message = "Its transparent parts have colours under them. The second page shows those.",
             .page = 1});
    }
    return {};
}

} // namespace

Result<> readPng(ReaderContext& context)
{
    constexpr qsizetype kHeaderBytes = 13;
    const QByteArray bytes = TRY(context.file.readAll(kMaxHeldBytes));
    ImageProperties properties(context);
    QByteArray header;
    QByteArray compressed;
    qsizetype at = kPngSignatureBytes;
    for (QByteArray type; type != "IEND";) {
        const qsizetype length = at + kChunkFrameBytes <= bytes.size()
                                     ? qFromBigEndian<quint32>(bytes.constData() + at)
                                     : bytes.size();
        if (at + kChunkFrameBytes + length > bytes.size())
            return pngDamaged();
        type = bytes.sliced(at + 4, 4);
        const QByteArray data = bytes.sliced(at + 8, length);
        at += kChunkFrameBytes + length;
        if (header.isEmpty() && (type != "IHDR" || length != kHeaderBytes))
            return pngDamaged();
        if (header.isEmpty())
            header = data;
        else if (type == "IDAT")
            compressed += data;
        else if (type == "acTL" || type == "fcTL" || type == "fdAT")
            context.reportOfWholeFile("uninspected.unsupported",
                                      "It is animated, and only its first frame is shown.");
        else if (type != "IEND" || length > 0)
            TRY(readPngProperty(type, data, properties));
    }
    context.inspection.pageCount = 1;
    TRY(properties.finish(bytes.sliced(at)));
    return context.needsTables() ? checkPngPixels(bytes, header, compressed, context) : Result<>();
}

} // namespace countersign
