#pragma once

#include "inspect/ReaderContext.h"
#include "inspect/pdf/PdfValues.h"

#include <qpdf/QPDF.hh>

namespace countersign {

/// The annotations of one page, whose words go with its text.
void checkAnnotations(QPDFObjectHandle page, int number, ReaderContext& context);
constexpr const char* kPictureIsCovered = "Part of a picture is covered, but the whole of it is in the file.";

/// Every object in the file, whether or not anything refers to it, and the bytes that are in none.
Result<> checkPdfObjects(QPDF& pdf, const QByteArray& bytes, ReaderContext& context);

inline Finding placeOnPage(int number, const QRectF& box = {})
{
    return {.where = QString("page %1").arg(number + 1), .page = number, .box = box};
}

} // namespace countersign
