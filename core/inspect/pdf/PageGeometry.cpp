#include "inspect/pdf/PageGeometry.h"

#include "inspect/pdf/PdfValues.h"

#include <QPdfSelection>

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageObjectHelper.hh>

namespace countersign {

namespace {

/// Whether the viewer places text on the page as it is shown, cropped and turned, as Qt 6.8 does. Qt 6.4 uses
/// the PDF's own coordinates. It is asked, since distributions mix versions and their fixes.
bool viewerPlacesTextAsShown()
{
    static const bool doesSo = [] {
        QPDF pdf;
        pdf.emptyPDF();
        QPDFObjectHandle page = pdf.makeIndirectObject(QPDFObjectHandle::parse(
            "<< /Type /Page /MediaBox [0 0 400 400] /CropBox [200 0 400 400] "
            "/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >>"));
        page.replaceKey("/Contents", pdf.newStream("BT /F 12 Tf 220 200 Td (x) Tj ET"));
        pdf.addPage(page, true);
        const auto trial = PdfPages::open(bytesOf(pdf));
        const QRectF found = trial ? (*trial)->document().getAllText(0).boundingRectangle() : QRectF();
        if (found.isEmpty())
            throw std::runtime_error("The viewer finds no text.");
        return found.left() < 200;
    }();
    return doesSo;
}

} // namespace

PageGeometry PageGeometry::of(const QPDFObjectHandle& page)
{
    QPDFPageObjectHelper helper(page);
    const QRectF crop = rectangleOf(helper.getCropBox()) & rectangleOf(helper.getMediaBox());
    QPDFObjectHandle turn = helper.getAttribute("/Rotate", false);
    QPDFObjectHandle unit = helper.getObjectHandle().getKey("/UserUnit");
    return {crop.isEmpty() ? QRectF(0, 0, 612, 792) : crop,
            turn.isNumber() ? static_cast<int>(std::clamp(turn.getNumericValue(), -1e9, 1e9)) / 90 % 4 * 90
                            : 0,
            unit.isNumber() ? std::clamp(unit.getNumericValue(), 1.0, 100.0) : 1};
}

QTransform PageGeometry::fromContent() const
{
    const QTransform turned = QTransform::fromScale(1, -1) * QTransform().rotate(rotation);
    const QRectF page = turned.mapRect(cropBox);
    return turned * QTransform::fromTranslate(-page.left(), -page.top());
}

QTransform PageGeometry::fromViewer() const
{
    const double shownHeight = fromContent().mapRect(cropBox).height();
    return viewerPlacesTextAsShown() ? QTransform() : QTransform(1, 0, 0, -1, 0, shownHeight) * fromContent();
}

std::vector<PageGeometry> geometriesOf(const QByteArray& bytes, PdfPages& pages)
{
    // If qpdf fails, most pages are neither cropped nor turned.
    std::vector<PageGeometry> all(pages.count());
    for (int page = 0; page < pages.count(); ++page)
        all[page].cropBox.setSize(pages.sizeOf(page));
    std::ignore = guardQpdf([&]() -> Result<> {
        QPDF pdf;
        pdf.setSuppressWarnings(true);
        pdf.processMemoryFile("", bytes.constData(), static_cast<size_t>(bytes.size()));
        const std::vector<QPDFObjectHandle>& objects = pdf.getAllPages();
        for (size_t page = 0; page < std::min(all.size(), objects.size()); ++page)
            all[page] = PageGeometry::of(objects[page]);
        return {};
    });
    return all;
}

} // namespace countersign
