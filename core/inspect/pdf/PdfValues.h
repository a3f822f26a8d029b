#pragma once

#include "inspect/ReaderContext.h"

#include <QRectF>

#include <qpdf/QPDFObjectHandle.hh>

namespace countersign {

/// A string's or a name's value. Empty for anything else.
QString pdfText(QPDFObjectHandle object);

/// A form field's value, which may also be a stream of text, or a list of those that were chosen.
QString textOfField(QPDFObjectHandle value);

QRectF rectangleOf(QPDFObjectHandle array);

/// Whether a stream holds a whole JPEG file.
bool isJpegStream(QPDFObjectHandle stream);

/// What only a picture's own decoder could undo is left.
ReaderContext::Unpack unpackerOf(QPDFObjectHandle stream);

} // namespace countersign
