#pragma once

#include "findings/PreviewContent.h"
#include "inspect/Source.h"

#include <QImage>

namespace countersign {

/// Draws part of a PDF's page, of a picture or of an SVG.
Result<Picture> drawPicture(const Source& file, const PictureRequest& wanted);

/// All of a picture, or of an SVG at the largest size of a preview.
Result<QImage> drawWhole(const Source& file);

} // namespace countersign
