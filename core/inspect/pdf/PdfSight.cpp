#include "inspect/pdf/PdfSight.h"

#include "inspect/Legibility.h"
#include "inspect/Source.h"
#include "inspect/pdf/Ink.h"

#include <QPdfSelection>

namespace countersign {

namespace {

constexpr int kTileSide = 2000;

class PageLook {
public:
    PageLook(PdfSight& pdf, int page)
        : m_pdf(pdf)
        , m_page(page)
        , m_geometry(PageGeometry::of(pdf.objects().getAllPages()[page]))
        , m_marks(PageMarks::of(pdf.objects().getAllPages()[page], m_geometry.fromContent()))
        , m_paper({}, pdf.pages().sizeOf(page))
        , m_scale(2 * m_geometry.unit)
        , m_whole((m_paper.size() * m_scale).toSize().expandedTo({1, 1}))
    {
    }

    Result<PageSight> run()
    {
        const QPdfSelection all = m_pdf.pages().document().getAllText(m_page);
        m_sight.text = tidiedPdfText(all.text());

        const QTransform fromViewer = m_geometry.fromViewer();
        for (const QPolygonF& outline : all.bounds())
            m_lines.push_back({outline.boundingRect(), fromViewer.mapRect(outline.boundingRect())});
        findShared();

        std::map<std::pair<int, int>, std::vector<const TextLine*>> tiles;
        for (const TextLine& line : m_lines) {
            const QPoint corner = pixelsOf(line.box).topLeft();
            if (!line.box.intersects(m_paper))
                pickOut(line, 0, 1, UnseenText::Cause::Outside);
            else if (isThin(line.inViewer))
                m_spots.push_back({.line = &line - m_lines.data(), .box = line.inViewer, .isOnlyThin = true});
            else if (line.isShared() && m_marks.mayCover(fromViewer.mapRect(line.shared)))
                m_spots.push_back({.line = &line - m_lines.data(),
                                   .box = line.shared,
                                   .isShared = true}); // Covered, and written over.
            else if (line.isShared() || !m_paper.contains(line.box) || !m_marks.leaveClear(line.box))
                tiles[{corner.x() / kTileSide, corner.y() / kTileSide}].push_back(&line);
        }
        for (const auto& [place, lines] : tiles)
            TRY(judge(lines));
        m_sight.unseen = wordsAt(std::move(m_spots), m_pdf.pages(), m_page, m_sight.text);
        for (UnseenText& piece : m_sight.unseen)
            place(piece, fromViewer.mapRect(piece.box));
        if (m_marks.hasSizelessText
            || (m_marks.hasUnpaintedText && !m_sight.hasTranscript && m_sight.unseen.empty()))
            m_sight.unseen.emplace(m_sight.unseen.begin());
        for (const PageMarks::Picture& picture : m_marks.pictures)
            TRY(judge(picture));
        return std::move(m_sight);
    }

private:
    struct TextLine {
        QRectF inViewer;
        QRectF box;
        QRectF shared; ///< Where a later line lies over it.
        bool isOverAnother = false;

        bool isShared() const { return !shared.isNull(); }
    };

    QRect pixelsOf(const QRectF& box) const
    {
        return QTransform::fromScale(m_scale, m_scale).mapRect(box & m_paper).toRect() & QRect({}, m_whole);
    }

    QRectF fractionOf(const QRectF& box) const
    {
        return QTransform::fromScale(1 / m_paper.width(), 1 / m_paper.height()).mapRect(box & m_paper);
    }

    /// Too low to read, or a sideways line that is too narrow.
    bool isThin(const QRectF& box) const
    {
        constexpr double kTallestLetter = 20;
        const double least = kSmallestReadablePoints / 2 / m_geometry.unit;
        return box.height() < least || (box.width() < least && box.height() > kTallestLetter * least);
    }

    void place(UnseenText& piece, const QRectF& box) const
    {
        constexpr double kLabelsReach = 36;
        piece.box = fractionOf(box);
        piece.isUnderShape = std::ranges::any_of(m_lines, [&](const TextLine& line) {
            return line.box.intersects(box) && m_marks.mayCover(line.box & box);
        });
        // A chart's paper is often a little too small for the name of its axis.
        const QString words = m_sight.wordsOf(piece);
        if (piece.cause == UnseenText::Cause::Outside && !words.isEmpty() && words.count(' ') < 2
            && !m_paper.contains(box) && std::ranges::none_of(words, [](QChar c) { return c.isDigit(); })
            && m_paper.adjusted(-kLabelsReach, -kLabelsReach, kLabelsReach, kLabelsReach).contains(box))
            piece.cause = UnseenText::Cause::CutShort;
    }

    bool liesOnPicture(const TextLine& line) const
    {
        return std::ranges::any_of(m_marks.pictures, [&](const PageMarks::Picture& picture) {
            return picture.shown.contains(line.box.center());
        });
    }

    /// Lines of about one size that lie one over another.
    void findShared()
    {
        constexpr int kMostNeighbours = 200;
        std::vector<TextLine*> byTop;
        for (TextLine& line : m_lines) {
            if (line.inViewer.width() > 2 * line.inViewer.height())
                byTop.push_back(&line);
        }
        std::ranges::sort(byTop, {}, [](const TextLine* line) { return line->inViewer.top(); });
        for (auto one = byTop.begin(); one != byTop.end(); ++one) {
            const QRectF& box = (*one)->inViewer;
            for (auto other = one + 1; other != byTop.end() && other - one < kMostNeighbours
                                       && (*other)->inViewer.top() < box.bottom();
                 ++other) {
                const QRectF common = box & (*other)->inViewer;
                if (common.width() > 2 * common.height()
                    && common.height() > std::max(box.height(), (*other)->inViewer.height()) / 2) {
                    std::min(*one, *other)->shared |= common;
                    std::max(*one, *other)->isOverAnother = true;
                }
            }
        }
    }

    Result<> judge(const std::vector<const TextLine*>& lines)
    {
        QRect clip;
        for (const TextLine* line : lines)
            clip |= pixelsOf(line->box);
        clip.setSize(clip.size().boundedTo({2 * kTileSide, 2 * kTileSide}));
        if (clip.isEmpty())
            return {};
        const QImage page = TRY(m_pdf.pages().draw(m_page, m_whole, clip));
        const QImage backdrop = TRY(m_pdf.draw(m_page, Separation::Backdrop, m_whole, clip));
        QImage text;
        for (const TextLine* line : lines) {
            const QRect area = (pixelsOf(line->box) & clip).translated(-clip.topLeft());
            const auto cut = [&](const QImage& image) {
                const QImage part = image.copy(area);
                return m_geometry.rotation == 0 ? part
                                                : part.transformed(QTransform().rotate(-m_geometry.rotation))
                                                      .convertToFormat(QImage::Format_RGB32);
            };
            const bool isWhole = m_paper.adjusted(-2, -2, 2, 2).contains(line->box);
            if (area.isEmpty() || (isWhole && !line->isShared() && showsThroughout(cut(page), cut(backdrop))))
                continue;
            if (m_marks.hasUnpaintedText && liesOnPicture(*line) && cut(page) == cut(backdrop)
                && isMarkedThroughout(cut(page))) {
                m_sight.hasTranscript = true;
                continue;
            }
            // The ink that it lacks would be that of the line beneath.
            if (line->isOverAnother && !line->isShared() && cut(page) != cut(backdrop))
                continue;
            if (text.isNull())
                text = TRY(m_pdf.draw(m_page, Separation::Text, m_whole, clip));
            takeVerdict(*line, judgeLine(cut(page), cut(backdrop), cut(text), line->isShared()),
                        area.translated(clip.topLeft()));
        }
        return {};
    }

    /// `area` is the part of the line that was judged.
    void takeVerdict(const TextLine& line, const LineInk& ink, const QRect& area)
    {
        const QRectF judged
            = (QTransform::fromScale(1 / m_scale, 1 / m_scale) * m_geometry.fromViewer().inverted())
                  .mapRect(QRectF(area));
        const QRectF& whole = line.inViewer;
        const auto along
            = [&](int x) { return (judged.left() + x / m_scale - whole.left()) / whole.width(); };
        if (ink.painted.right == 0) {
            // Thin strokes leave no black pixel, and are in no frame's way.
            if (!m_marks.textFrame.contains(line.box) || !m_paper.contains(line.box))
                pickOut(line, 0, 1, UnseenText::Cause::Outside);
            return;
        }
        const double slack = 1.5 * whole.height() / whole.width();
        if (along(ink.painted.left) > slack)
            pickOut(line, 0, along(ink.painted.left), UnseenText::Cause::CutShort);
        if (along(ink.painted.right) < 1 - slack)
            pickOut(line, along(ink.painted.right), 1, UnseenText::Cause::CutShort);
        for (const GlyphStretch& stretch : ink.illegible)
            pickOut(line, along(stretch.left), along(stretch.right), UnseenText::Cause::Illegible);
    }

    /// Notes the part of a line between two fractions of its width.
    void pickOut(const TextLine& line, double from, double to, UnseenText::Cause cause)
    {
        const QRectF& whole = line.inViewer;
        const QRectF part(whole.left() + from * whole.width(), whole.top(), (to - from) * whole.width(),
                          whole.height());
        m_spots.push_back({&line - m_lines.data(), part, cause, line.isShared()});
    }

    Result<> judge(const PageMarks::Picture& picture)
    {
        constexpr int kSmallestSide = 24;
        constexpr double kLeastCropped = 0.1;
        if (std::min(picture.pixels.width(), picture.pixels.height()) < kSmallestSide)
            return {};
        const QRectF shown = picture.shown & m_paper;
        m_sight.pictures.push_back(fractionOf(shown));
        if (shown.width() * shown.height() < (1 - kLeastCropped) * picture.box.width() * picture.box.height())
            m_sight.croppedPictures.push_back(fractionOf(shown));
        QRect clip = pixelsOf(shown);
        clip.setSize(clip.size().boundedTo({2 * kTileSide, 2 * kTileSide}));
        if (!picture.isOverlaid || clip.isEmpty())
            return {};

        const QImage alone = TRY(m_pdf.draw(m_page, Separation::Pictures, m_whole, clip));
        const QImage backdrop = TRY(m_pdf.draw(m_page, Separation::Backdrop, m_whole, clip));
        QRectF covered;
        for (const auto& [area, isWritten] : coveredDetail(alone, backdrop)) {
            const QRectF box = QTransform::fromScale(1 / m_scale, 1 / m_scale)
                                   .mapRect(QRectF(area.translated(clip.topLeft())));
            // A panel that carries a caption, or a band along an edge, is a photograph's usual company.
            const bool isCaptioned = std::ranges::any_of(
                m_lines, [&](const TextLine& line) { return box.contains(line.box.center()); });
            const bool isInside = alone.rect().adjusted(4, 4, -4, -4).contains(area);
            if (isWritten || (isInside && !isCaptioned))
                covered |= fractionOf(box);
        }
        if (!covered.isNull() && std::ranges::count(m_sight.coveredPictures, covered) == 0)
            m_sight.coveredPictures.push_back(covered);
        return {};
    }

    PdfSight& m_pdf;
    int m_page;
    PageGeometry m_geometry;
    PageMarks m_marks;
    QRectF m_paper;

    double m_scale; ///< From the page's units to pixels.
    QSize m_whole;
    std::vector<TextLine> m_lines;
    PageSight m_sight;
    std::vector<UnseenSpot> m_spots;
};

} // namespace

Result<std::unique_ptr<PdfSight>> PdfSight::open(const QByteArray& bytes)
{
    std::unique_ptr<PdfSight> pdf(new PdfSight);
    pdf->m_bytes = bytes;
    pdf->m_pages = TRY(PdfPages::open(bytes));
    pdf->m_objects.setSuppressWarnings(true);
    pdf->m_objects.setAttemptRecovery(false); // Each program mends a broken file in its own way.
    pdf->m_objects.processMemoryFile("", pdf->m_bytes.constData(), static_cast<size_t>(bytes.size()));
    if (std::ssize(pdf->m_objects.getAllPages()) != pdf->count())
        return damaged("Programs would differ on how many pages it has.");
    return pdf;
}

QString PdfSight::textOf(int page)
{
    return tidiedPdfText(m_pages->document().getAllText(page).text());
}

Result<PageSight> PdfSight::look(int page)
{
    return PageLook(*this, page).run();
}

Result<QImage> PdfSight::draw(int page, Separation separation, QSize whole, QRect clip)
{
    Batch& batch = m_separations[separation];
    if (!batch.pages || page < batch.first || page >= batch.first + batch.pages->count()) {
        // Pages may share one list of all the pictures, which each batch then copies, so there must be few
        // batches.
        const int size = std::max(pagesAtOnce, batch.pages ? 2 * batch.pages->count() : 0);
        batch = {page, nullptr};
        const std::vector<QPDFObjectHandle> all = m_objects.getAllPages();
        batch.pages = TRY(separate(std::span(all).subspan(page, std::min(size, count() - page)), separation));
    }
    return batch.pages->draw(page - batch.first, whole, clip);
}

} // namespace countersign
