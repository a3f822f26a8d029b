#pragma once

#include "inspect/ReaderContext.h"

#include <QImage>

namespace countersign {

constexpr const char* kPixelsAreNotRead
    = "Words in pictures are not read, and data can be hidden in pixels beyond all finding.";

Result<> readPng(ReaderContext& context);
Result<> readJpeg(ReaderContext& context);

/// Upright, as its EXIF says. `format` is "png" or "jpeg", and no other decoder is tried.
Result<QImage> decodeImage(const QByteArray& bytes, const char* format);

/// What a picture says of itself, gathered into one finding.
class ImageProperties {
public:
    explicit ImageProperties(ReaderContext& context)
        : m_context(context)
    {
    }

    void addText(const QString& name, const QByteArray& text);
    /// What cannot be shown passes as metadata only while it is small.
    void addOpaque(const QString& name, const QByteArray& bytes, qint64 usualBytes);
    /// From its TIFF header on.
    Result<> addExif(const QByteArray& tiff);
    /// Reports them, and what follows the picture's end.
    Result<> finish(const QByteArray& trailer);

private:
    ReaderContext& m_context;
    QStringList m_names;
    qint64 m_firstLine = -1;
    qint64 m_opaqueBytes = 0;
    bool m_hasPosition = false;
};

} // namespace countersign
