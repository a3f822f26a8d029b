#pragma once

#include "inspect/pdf/PageGeometry.h"
#include "inspect/pdf/PageMarks.h"
#include "inspect/pdf/Separations.h"
#include "inspect/pdf/UnseenText.h"

#include <qpdf/QPDF.hh>

#include <map>

namespace countersign {

/// What a reader of one page sees, and what they do not. Boxes are in fractions of the page.
struct PageSight {
    QString text;
    std::vector<UnseenText> unseen; ///< In order.
    std::vector<QRectF> coveredPictures;
    std::vector<QRectF> croppedPictures;
    std::vector<QRectF> pictures;
    /// It has invisible text where a picture has writing, as a scan does once it has been made searchable.
    bool hasTranscript = false;

    QString wordsOf(const UnseenText& piece) const
    {
        return text.mid(piece.begin, piece.end - piece.begin).simplified();
    }
};

/// A PDF, held against its own pixels. Text is legible where the page differs from the same page without it.
/// Call it within `guardQpdf`.
class PdfSight {
public:
    static Result<std::unique_ptr<PdfSight>> open(const QByteArray& bytes);

    int count() const { return m_pages->count(); }
    PdfPages& pages() { return *m_pages; }
    QPDF& objects() { return m_objects; }

    QString textOf(int page);
    Result<PageSight> look(int page);
    /// Draws one ingredient of a page, as `PdfPages::draw` does.
    Result<QImage> draw(int page, Separation separation, QSize whole, QRect clip);

    /// How many pages are separated at first. More is quicker for a reader of all of them.
    int pagesAtOnce = 32;

private:
    PdfSight() = default;

    struct Batch {
        int first = 0;
        std::unique_ptr<PdfPages> pages;
    };

    QByteArray m_bytes;
    std::unique_ptr<PdfPages> m_pages;
    QPDF m_objects;
    std::map<Separation, Batch> m_separations;
};

} // namespace countersign
