#include "inspect/image/Images.h"

#include "base/Units.h"

#include <QBuffer>
#include <QImageReader>

#include <libexif/exif-data.h>

namespace countersign {
namespace {

constexpr qint64 kMaxPixels = 200'000'000;

} // namespace

Result<QImage> decodeImage(const QByteArray& bytes, const char* format)
{
    QBuffer buffer;
    buffer.setData(bytes);
    QImageReader reader(&buffer, format);
    reader.setAutoDetectImageFormat(false);
    reader.setAutoTransform(true);
    QImageReader::setAllocationLimit(0);
    if (const QSize size = reader.size(); qint64{size.width()} * size.height() > kMaxPixels)
        return pastLimit(counted(kMaxPixels, "pixel"));
    QImage image = reader.read();
    if (image.isNull())
        return damaged("The picture is damaged or cut short.");
    return image;
}

void ImageProperties::addText(const QString& name, const QByteArray& text)
{
    const QString words
        = (text.isValidUtf8() ? QString::fromUtf8(text) : QString::fromLatin1(text)).simplified();
    const qint64 line
        = m_context.showAndSearch({"Property", name + ": " + words}, {.where = "its properties"});
    m_firstLine = m_firstLine < 0 ? line : m_firstLine;
    if (m_names.size() < FindingList::kMaxPerCode && !m_names.contains(name))
        m_names.append(name);
}

void ImageProperties::addOpaque(const QString& name, const QByteArray& bytes, qint64 usualBytes)
{
    const Finding place{.where = "its properties"};
    addText(name, describeSize(bytes.size()).toUtf8());
    m_context.leaks.searchBinary(viewOf(bytes), fixedAt(place));
    m_opaqueBytes += bytes.size();
    if (m_opaqueBytes > usualBytes)
        m_context.report(
            "hidden.attachment",
            place.saying("It carries more data than a picture's properties need, which cannot be shown.",
                         name));
}

Result<> ImageProperties::addExif(const QByteArray& tiff)
{
    const QByteArray block = QByteArray("Exif\0\0", 6) + tiff;
    m_context.leaks.searchBinary(viewOf(tiff), [] { return Finding{.where = "its properties"}; });
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(exif_data_new(), exif_data_unref);
    exif_data_unset_option(exif.get(), EXIF_DATA_OPTION_FOLLOW_SPECIFICATION); // Or it adds tags of its own.
    exif_data_load_data(exif.get(), reinterpret_cast<const unsigned char*>(block.constData()), block.size());
    addText("EXIF", describeSize(tiff.size()).toUtf8());
    for (int directory = 0; directory < EXIF_IFD_COUNT; ++directory) {
        const ExifContent* content = exif->ifd[directory];
        for (unsigned index = 0; index < content->count; ++index) {
            ExifEntry* entry = content->entries[index];
            std::array<char, 2 * kKiB> value{};
            addText(exif_tag_get_title_in_ifd(entry->tag, static_cast<ExifIfd>(directory)),
                    exif_entry_get_value(entry, value.data(), value.size()));
            m_hasPosition
                = m_hasPosition
                  || (directory == EXIF_IFD_GPS && static_cast<int>(entry->tag) == EXIF_TAG_GPS_LATITUDE);
        }
    }
    // An editor may crop the picture and leave its thumbnail whole.
    const QByteArray thumbnail(reinterpret_cast<const char*>(exif->data), exif->size);
    if (!thumbnail.startsWith("\xFF\xD8\xFF"))
        return {};
    return m_context.addMember("thumbnail", Inclusion::Embedded, unpacking(thumbnail));
}

Result<> ImageProperties::finish(const QByteArray& trailer)
{
    m_context.inspection.notes << kPixelsAreNotRead;
    if (!m_names.isEmpty())
        m_context.report("hidden.metadata",
                         {.where = "its properties",
                          .message = m_hasPosition ? "The picture records where on Earth it was taken."
                                                   : "The picture's properties travel with it.",
                          .excerpt = m_names.join(", "),
                          .line = m_firstLine});
    if (std::ranges::all_of(trailer,
                            [](char c) { return c == '\0' || c == '\n' || c == '\r' || c == '\xFF'; }))
        return {};
    m_context.report(
        "hidden.attachment",
        {.where = "after its end",
         .message
         = QString("%1 follow the picture, and no viewer shows them.").arg(counted(trailer.size(), "byte"))});
    return m_context.addMember("bytes after the end", Inclusion::Embedded, unpacking(trailer));
}

} // namespace countersign
