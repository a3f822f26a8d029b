#include "inspect/draw/DrawnSheets.h"

#include "base/Units.h"
#include "inspect/draw/Convert.h"
#include "inspect/office/Package.h"
#include "inspect/pdf/PdfObjects.h"
#include "inspect/pdf/PdfPages.h"
#include "inspect/pdf/PdfSight.h"
#include "inspect/text/Xml.h"
#include "inspect/workbook/OdsSheet.h"

namespace countersign {

namespace {

constexpr qint64 kMaxDrawnCells = 500'000;

Result<> findCoveredCells(const QByteArray& pdf, ReaderContext& context)
{
    const auto sheets = TRY(PdfSight::open(pdf));
    const std::vector<int> pages = pagesOfVisibleSheets(context.inspection, sheets->pages());
    context.inspection.pageCount = std::ssize(pages);
    for (int shown = 0; shown < std::ssize(pages); ++shown) {
        TRY(context.step("Checking its pages", shown, std::ssize(pages)));
        const PageSight sight = TRY(sheets->look(pages[shown]));
        // The cells' own formats have been judged, and a narrow column hides nothing.
        Finding covered = placeOnPage(shown).saying("A shape, a chart or a picture lies over these values.");
        for (const UnseenText& piece : sight.unseen) {
            if (piece.isUnderShape && piece.cause == UnseenText::Cause::Illegible) {
                covered.box |= piece.box;
                covered.excerpt += (covered.excerpt.isEmpty() ? "" : " … ") + sight.wordsOf(piece);
            }
        }
        if (!covered.box.isNull())
            context.report("hidden.text", covered);
        for (const QRectF& box : sight.coveredPictures)
            context.report("hidden.picture", placeOnPage(shown, box).saying(kPictureIsCovered));
    }
    return {};
}

} // namespace

Result<> checkSheetsCanBeDrawn(const Inspection& outline)
{
    qint64 cells = 0;
    for (const Table& table : outline.tables)
        cells += table.rowCount * table.width;
    if (cells > kMaxDrawnCells)
        return fail(ErrorCode::LimitOutput,
                    QString("A workbook of more than %1 is not drawn.").arg(counted(kMaxDrawnCells, "cell")));
    return {};
}

std::vector<int> pagesOfVisibleSheets(const Inspection& outline, const PdfPages& drawn)
{
    std::vector<int> pages;
    const bool isPageASheet = drawn.count() == std::ssize(outline.tables);
    for (int page = 0; page < drawn.count(); ++page) {
        const bool isEmpty = drawn.sizeOf(page).height() < 1 && (page + 1 < drawn.count() || !pages.empty());
        if (!isPageASheet || (!outline.tables[page].isHidden && !isEmpty))
            pages.push_back(page);
    }
    return pages;
}

bool hasDrawings(const Zip& workbook)
{
    bool hasAny = false;
    const auto look = [&](std::string_view element, const XmlAttributes&) {
        hasAny = hasAny || element.ends_with("Anchor") || isOdfShape(element);
    };
    if (workbook.has("content.xml"))
        std::ignore = forEachElement(workbook, "content.xml", look);
    // Some programs give every sheet a drawing with nothing in it.
    const auto package = Package::open(workbook);
    for (const Relationship& link : package ? package->relationships : std::vector<Relationship>()) {
        if (link.kind == "drawing" && !link.isExternal && !hasAny)
            std::ignore = forEachElement(workbook, link.target, look);
    }
    return hasAny;
}

void checkWhatCoversCells(ReaderContext& context)
{

    if (const auto small = checkSheetsCanBeDrawn(context.inspection); !small) {
        const QString message = small.error().message + " So its charts and shapes may lie over cells.";
        context.findings.add("hidden.text", [&] { return Finding{.message = message}; }, Severity::Warning);
        return;
    }
    const auto checked
        = drawOfficeFile(context.file, context.inspection.mediaType).and_then([&](const QByteArray& pdf) {
              return guardQpdf([&] { return findCoveredCells(pdf, context); });
          });
    if (!checked)
        reportUndrawn(context, checked.error());
}

} // namespace countersign
