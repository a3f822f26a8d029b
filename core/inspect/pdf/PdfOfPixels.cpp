#include "inspect/pdf/Pdf.h"
#include "inspect/pdf/PdfPages.h"

#include <qpdf/QPDF.hh>
#include <qpdf/QPDFPageDocumentHelper.hh>

namespace countersign {
namespace {

constexpr double kCopyDotsPerInch = 150;
constexpr double kLongestCopiedSide = 8000;

QPDFObjectHandle pdfObject(const QString& source)
{
    return QPDFObjectHandle::parse(source.toStdString());
}

QPDFObjectHandle pictureObject(QPDF& pdf, const QImage& drawn)
{
    constexpr qsizetype kQtLengthBytes = 4;
    const bool isGrey = drawn.allGray();
    const QImage image = drawn.convertToFormat(isGrey ? QImage::Format_Grayscale8 : QImage::Format_RGB888);
    QByteArray samples;
    for (int y = 0; y < image.height(); ++y)
        samples.append(QByteArrayView(image.constScanLine(y), qsizetype{image.width()} * (isGrey ? 1 : 3)));
    QPDFObjectHandle picture = pdf.newStream();
    picture.replaceDict(pdfObject(QString("<< /Type /XObject /Subtype /Image /Width %1 /Height %2 "
                                          "/BitsPerComponent 8 /ColorSpace /Device%3 >>")
                                      .arg(image.width())
                                      .arg(image.height())
                                      .arg(isGrey ? "Gray" : "RGB")));
    picture.replaceStreamData(qCompress(samples).sliced(kQtLengthBytes).toStdString(),
                              pdfObject("/FlateDecode"), QPDFObjectHandle::newNull());
    return picture;
}

} // namespace

Result<> writePdfOfPixels(const Source& original, const ChunkSink& sink)
{
    const auto pages = TRY(PdfPages::open(TRY(original.readAll(kMaxHeldBytes))));
    QPDF pdf;
    pdf.emptyPDF();
    for (int number = 0; number < pages->count(); ++number) {
        const QSizeF points = pages->sizeOf(number).expandedTo({1, 1});
        const double scale
            = std::min(kCopyDotsPerInch / 72, kLongestCopiedSide / std::max(points.width(), points.height()));
        const QSize size = (points * scale).toSize().expandedTo({1, 1});
        const QImage drawn = TRY(pages->draw(number, size, {{}, size}));

        const QString width = QString::number(points.width(), 'f', 2);
        const QString height = QString::number(points.height(), 'f', 2);
        QPDFObjectHandle page
            = pdfObject(QString("<< /Type /Page /MediaBox [0 0 %1 %2] /Resources << /XObject << >> >> >>")
                            .arg(width, height));
        page.getKey("/Resources").getKey("/XObject").replaceKey("/Page", pictureObject(pdf, drawn));
        page.replaceKey("/Contents",
                        pdf.newStream(QString("%1 0 0 %2 0 0 cm /Page Do").arg(width, height).toStdString()));
        QPDFPageDocumentHelper(pdf).addPage(pdf.makeIndirectObject(page), false);
    }
    return sink(bytesOf(pdf));
}

} // namespace countersign
