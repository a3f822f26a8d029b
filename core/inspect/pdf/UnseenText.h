#pragma once

#include "inspect/pdf/PdfPages.h"

#include <QPdfSelection>

#include <qpdf/QPDFObjectHandle.hh>

namespace countersign {

/// Where a page lies in the PDF's own coordinates.
struct PageGeometry {
    QRectF cropBox;
    int rotation = 0;
};

struct UnseenText {
    QStringList onPage; ///< White on white, under a box, cut off or tiny.
    QStringList offPage;
};

/// The pieces of a page's text that leave no trace in its pixels, or none that could be read. `all` is the
/// whole page's text.
Result<UnseenText> findUnseenText(PdfPages& pages, int page, const PageGeometry& geometry,
                                  const QPdfSelection& all);

/// A PDF of this page alone, in which nothing is cut off by a cell or a frame.
QByteArray withoutClipping(const QPDFObjectHandle& page);

} // namespace countersign
