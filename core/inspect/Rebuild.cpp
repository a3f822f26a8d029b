#include "inspect/Rebuild.h"

#include "inspect/FileType.h"
#include "inspect/Pixels.h"
#include "inspect/pdf/Pdf.h"
#include "inspect/workbook/CleanWorkbook.h"

#include <QBuffer>
#include <QImageWriter>
#include <QPainter>

namespace countersign {
namespace {

/// Through a new image, which has no properties, and no colour where it is transparent.
Result<QString> writeImageOfPixels(const QImage& original, const QString& type, const ChunkSink& sink)
{
    constexpr int kJpegQuality = 92;
    QImage pixels(original.size(),
                  original.hasAlphaChannel() ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
    pixels.fill(Qt::transparent);
    QPainter(&pixels).drawImage(pixels.rect(), original);
    QBuffer bytes;
    QImageWriter writer(&bytes, type == kPng ? "png" : "jpeg");
    writer.setQuality(type == kPng ? -1 : kJpegQuality);
    if (!writer.write(pixels))
        return fail(ErrorCode::Internal, "The copy could not be written: " + writer.errorString());
    TRY(sink(bytes.data()));
    return type;
}

} // namespace

Result<QString> writeCleanCopy(const Source& file, const ChunkSink& sink)
{
    const QString type = typeBySignature(TRY(file.read(0, kKiB)), file.name);
    if (type == kPdf)
        return writePdfOfPixels(file, sink).map([&] { return QString(kPdf); });
    if (const auto book = TRY(Workbook::open(file)))
        return writeCleanWorkbook(*book, sink);
    return writeImageOfPixels(TRY(drawWhole(file)), type == kJpeg ? kJpeg : kPng, sink);
}

} // namespace countersign
