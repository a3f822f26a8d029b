#pragma once

#include "inspect/Source.h"

#include <QBuffer>
#include <QImage>
#include <QPdfDocument>

class QPDF;

namespace countersign {

QByteArray bytesOf(QPDF& pdf);

/// A PDF as a viewer draws it.
class PdfPages {
public:
    static Result<std::unique_ptr<PdfPages>> open(const QByteArray& bytes);

    int count() const { return m_document.pageCount(); }
    /// In points, as it is turned and cropped.
    QSizeF sizeOf(int page) const { return m_document.pagePointSize(page); }
    /// The part `clip` of the page when the whole of it has the size `whole`, on white paper.
    Result<QImage> draw(int page, QSize whole, QRect clip);
    QPdfDocument& document() { return m_document; }

private:
    PdfPages() = default;

    QBuffer m_bytes;
    QPdfDocument m_document;
};

} // namespace countersign
