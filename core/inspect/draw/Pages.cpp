#include "inspect/draw/Pages.h"

#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/Pixels.h"
#include "inspect/draw/Convert.h"
#include "inspect/draw/DrawnSheets.h"
#include "inspect/pdf/PdfPages.h"
#include "inspect/pdf/PdfSight.h"
#include "inspect/text/WebPage.h"

#include <QPainter>
#include <QPdfSelection>
#include <QRegularExpression>
#include <QUrl>

namespace countersign {

namespace {

/// Writes the pictures that lie beside a page into it, since its browser can fetch nothing.
QString withPicturesBeside(const QString& html, const ShownFile& file)
{
    constexpr qint64 kMaxPictureBytes = 16 * kMiB;
    constexpr int kMaxPicturesBeside = 50;
    static const QRegularExpression source(R"re(<img\s[^>]*?\bsrc=["']([^"':]+)["'])re",
                                           QRegularExpression::CaseInsensitiveOption);
    QString whole;
    qsizetype copied = 0;
    int sought = 0;
    for (const QRegularExpressionMatch& match : source.globalMatch(html)) {
        const QString name = QUrl::fromPercentEncoding(match.captured(1).toUtf8());
        const QString type = typeByName(name);
        if ((!isRaster(type) && type != kSvg) || ++sought > kMaxPicturesBeside)
            continue;
        if (const auto bytes = file.beside(name).and_then(
                [](const Source& found) { return found.readAll(kMaxPictureBytes); })) {
            whole += html.sliced(copied, match.capturedStart(1) - copied) + "data:" + type + ";base64,"
                     + bytes->toBase64();
            copied = match.capturedEnd(1);
        }
    }
    return whole + html.sliced(copied);
}

Result<QByteArray> pdfOf(const ShownFile& file, const QString& type)
{
    if (type == kPdf)
        return file.source.readAll(kMaxHeldBytes);
    if (isWebPage(type))
        return convertDocument(withPicturesBeside(TRY(webPageOf(file.source, type)), file).toUtf8(), kHtml);
    return drawOfficeFile(file.source, type);
}

/// Where some words stand, in fractions of the page. An excerpt may have been cut short, or joined from
/// pieces.
QRectF boxOfWords(PdfPages& pages, int page, const QString& text, const QString& excerpt,
                  const QTransform& toFractions)
{
    QStringList words = excerpt.section(u'…', 0, 0).simplified().split(' ', Qt::SkipEmptyParts);
    std::ranges::transform(words, words.begin(),
                           [](const QString& word) { return QRegularExpression::escape(word); });
    const QRegularExpressionMatch found = QRegularExpression(words.join("\\s+")).match(text);
    if (words.isEmpty() || !found.hasMatch())
        return {};
    const QPdfSelection selection = pages.document().getSelectionAtIndex(
        page, static_cast<int>(found.capturedStart()), static_cast<int>(found.capturedLength()));
    return toFractions.mapRect(selection.boundingRectangle()) & QRectF(0, 0, 1, 1);
}

/// Paints what the page hides over what hides it: text in red, and pictures as they are.
Result<QImage> drawRevealed(PdfSight& pdf, int page, QSize whole, QRect clip)
{
    constexpr QRgb kRed = 0xFFB3261E;
    constexpr QRgb kPaleRed = 0xFFFFEFED;
    QImage image = TRY(pdf.pages().draw(page, whole, clip));
    const PageSight sight = TRY(pdf.look(page));
    const auto areaOf = [&](const QRectF& box) {
        return QTransform::fromScale(whole.width(), whole.height())
            .mapRect(box)
            .toAlignedRect()
            .adjusted(-2, -2, 2, 2)
            .translated(-clip.topLeft());
    };
    QPainter painter(&image);
    const QImage pictures
        = sight.coveredPictures.empty() ? QImage() : TRY(pdf.draw(page, Separation::Pictures, whole, clip));
    for (const QRectF& box : sight.coveredPictures)
        painter.drawImage(areaOf(box), pictures, areaOf(box));
    if (!sight.unseen.empty()) {
        QImage text = TRY(pdf.draw(page, Separation::Text, whole, clip));
        QPainter tint(&text);
        for (const auto& [mode, colour] : {std::pair(QPainter::CompositionMode_Screen, kRed),
                                           {QPainter::CompositionMode_Multiply, kPaleRed}}) {
            tint.setCompositionMode(mode);
            tint.fillRect(text.rect(), QColor(colour));
        }
        tint.end();
        for (const UnseenText& piece : sight.unseen) {
            if (!piece.box.isEmpty())
                painter.drawImage(areaOf(piece.box), text, areaOf(piece.box));
        }
    }
    painter.end();
    return image;
}

} // namespace

Result<Picture> drawPage(const ShownFile& file, const QString& mediaType, const PictureRequest& wanted)
{
    constexpr double kPixelsPerPointAtFullSize = 96.0 / 72;
    const Inspection sheets = isWorkbook(mediaType) ? file.outline() : Inspection();
    TRY(checkSheetsCanBeDrawn(sheets));
    const QByteArray bytes = TRY(pdfOf(file, mediaType));
    const auto pages = TRY(PdfPages::open(bytes));
    const std::vector<int> shown = pagesOfVisibleSheets(sheets, *pages);
    if (wanted.page >= std::ssize(shown))
        return damaged(QString("It has %1.").arg(counted(std::ssize(shown), "page")));
    const int page = shown[wanted.page];
    const QSizeF size = pages->sizeOf(page).expandedTo({1, 1});

    const auto draw = [&](QSize whole, QRect clip) {
        return !wanted.revealsHidden ? pages->draw(page, whole, clip) : guardQpdf([&]() -> Result<QImage> {
            const auto pdf = TRY(PdfSight::open(bytes));
            pdf->pagesAtOnce = 1;
            return drawRevealed(*pdf, page, whole, clip);
        });
    };
    // Only a page that is near the longest that PDF allows has a unit of its own.
    constexpr double kLongPage = 5000;
    const bool needsGeometry = !wanted.sought.isEmpty() || std::max(size.width(), size.height()) > kLongPage;
    const PageGeometry geometry = needsGeometry ? geometriesOf(bytes, *pages).at(page) : PageGeometry();
    Picture picture = TRY(drawPart({size * geometry.unit * kPixelsPerPointAtFullSize, draw}, wanted));
    picture.pageCount = std::ssize(shown);
    if (!wanted.sought.isEmpty()) {
        const QString text = pages->document().getAllText(page).text();
        const QTransform toFractions
            = geometry.fromViewer() * QTransform::fromScale(1 / size.width(), 1 / size.height());
        for (const QString& excerpt : wanted.sought)
            picture.found.push_back(boxOfWords(*pages, page, text, excerpt, toFractions));
    }
    return picture;
}

} // namespace countersign
