// What is read of a PDF here, apart from what PDFium draws of it.

#include "fuzz/BarePass.h"
#include "fuzz/Seeds.h"
#include "fuzz/Unpacked.h"
#include "inspect/draw/DrawnDocument.h"
#include "inspect/pdf/PageGeometry.h"
#include "inspect/pdf/PageMarks.h"
#include "inspect/pdf/PdfObjects.h"

namespace countersign::test {
namespace {

void withObjectsOf(const QByteArray& file, const std::function<Result<>(QPDF&)>& work)
{
    std::ignore = guardQpdf([&] {
        QPDF pdf;
        pdf.setSuppressWarnings(true);
        pdf.setAttemptRecovery(false);
        pdf.processMemoryFile("", file.constData(), static_cast<size_t>(file.size()));
        return work(pdf);
    });
}

void walkPage(const QPDFObjectHandle& page)
{
    const PageMarks marks = PageMarks::of(page, PageGeometry::of(page).fromContent());
    const QRectF line(9, 40, 50, 9);
    insist(!marks.leaveClear(line) || !marks.mayCover(line));
}

/// The first line is a page's content, and the second that of a form.
void fuzzPdfContent(const QByteArray& bytes)
{
    const QByteArrayList lines = bytes.split('\n');
    withObjectsOf(packed(pageOfContent(lines.value(0), lines.value(1))), [](QPDF& pdf) {
        std::ranges::for_each(pdf.getAllPages(), walkPage);
        return Result<>();
    });
}

QByteArrayList pdfContentSeeds()
{
    return {
        "q 1 0 0 1 2 2 cm .2 g BT/F 9 Tf 9 TL 1 Ts 90 Tz 1 0 0 1 7 60 Tm(Prices)' 0 -9 TD[(ro)9(se)]TJ ET "
        "Q/X Do\n"
        "/G gs 1 1 1 rg 0 40 50 20 re f 2 w 1 1 m 9 9 l 1 2 3 4 5 6 c S\nPrices rose",
        "0 0 50 50 re W n/DeviceRGB cs 0 0 1 sc/OC/L BDC BT/F 9 Tf 3 Tr 9 20 Td(A bolt)Tj T* ET EMC "
        "60 0 0 60 0 0 cm/I Do 0 0 0 1 k .2 .2 .5 .3 re B BI/W 1/H 1/BPC 8/CS/G ID a EI\n/X Do/S sh\nA bolt"};
}

void fuzzPdfObjects(const QByteArray& bytes)
{
    const QByteArray file = packed(bytes);
    const Source source = Source::of("a.pdf", file);
    BarePass pass(source);
    withObjectsOf(file, [&](QPDF& pdf) {
        for (int number = 0; const QPDFObjectHandle& page : pdf.getAllPages()) {
            walkPage(page);
            checkAnnotations(page, number++, pass);
        }
        return checkPdfObjects(pdf, file, pass);
    });
}

/// After those two lines come the paragraphs that a document stores. PDFium draws this one, but it is small.
void fuzzDrawnPage(const QByteArray& bytes)
{
    const QByteArrayList lines = bytes.split('\n');
    const Source source = Source::of("a.docx", {});
    BarePass pass(source);
    DrawnDocument drawn(pass, [&] { return packed(pageOfContent(lines.value(0), lines.value(1))); });
    for (const QByteArray& line : lines.mid(2)) {
        StoredParagraph paragraph;
        paragraph.add(QString::fromUtf8(line));
        drawn.take(std::move(paragraph), {}, {});
    }
    drawn.finish();
}

} // namespace

std::vector<FuzzTarget> pdfTargets()
{
    return {{"pdf-content", fuzzPdfContent, pdfContentSeeds},
            {"pdf-objects", fuzzPdfObjects, pdfSeeds, {"pdf"}},
            {"drawn", fuzzDrawnPage, pdfContentSeeds}};
}

} // namespace countersign::test
