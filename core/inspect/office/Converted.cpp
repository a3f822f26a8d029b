#include "inspect/office/Converted.h"

#include "inspect/Readers.h"
#include "inspect/draw/Convert.h"
#include "inspect/draw/DrawnSheets.h"
#include "inspect/office/Documents.h"
#include "inspect/office/Parts.h"
#include "inspect/pdf/Pdf.h"
#include "inspect/workbook/SheetCheck.h"

namespace countersign {

namespace {

constexpr const char* kReadAsConverted = "It was read as LibreOffice converts it. Anything that LibreOffice "
                                         "passes over was only searched for leaks.";

Result<Zip> convertedPackage(ReaderContext& context, const QString& from, const QString& to)
{
    std::ignore = context.step("Converting it", 0, 0);
    return Zip::open(
        Source::of({}, TRY(convertDocument(TRY(context.file.readAll(kMaxHeldBytes)), from, to))));
}

/// How many cells have something in them.
Result<qint64> filledCellsOf(const Workbook& book)
{
    qint64 cells = 0;
    for (const SheetEntry& sheet : book.sheets) {
        TRY(book.readAsStored(sheet, {[&](const SheetRow& row) {
                                  for (size_t column = 0; column < row.record.size(); ++column)
                                      cells += row.record[column].empty() ? 0 : 1;

                                  return true;
                              }}));
    }
    return cells;
}

Result<std::shared_ptr<const Workbook>> convertedWorkbook(const Zip& package, const Workbook& stored,
                                                          const ReaderContext& context)
{
    auto converted = TRY(openXlsx(package));
    if (!converted || converted->sheets.size() != stored.sheets.size()
        || (context.needsFindings() && TRY(filledCellsOf(*converted)) < TRY(filledCellsOf(stored))))
        return damaged("LibreOffice reads less of it than it holds.");
    return converted;
}

/// An xlsx file that goes by the type of the xls file that it was made from.
class ConvertedWorkbook final : public Workbook {
public:
    explicit ConvertedWorkbook(std::shared_ptr<const Workbook> converted)
        : m_converted(std::move(converted))
    {
        mediaType = kXls;
        sheets = m_converted->sheets;
    }

    Result<SheetOutline> readAsStored(const SheetEntry& sheet, const SheetHandlers& handlers) const override
    {
        return m_converted->readAsStored(sheet, handlers);
    }
    ChartValues chartValues() const override { return m_converted->chartValues(); }
    Result<> checkRest(ReaderContext& context) const override { return m_converted->checkRest(context); }

private:
    std::shared_ptr<const Workbook> m_converted;
};

} // namespace

Result<> readOldDocument(ReaderContext& context, const QString& type)
{
    context.settleType(type);
    TRY(searchRawBytes(context));
    const auto converted = convertedPackage(context, type, type == kPpt ? kPptx : kDocx);
    if (!converted) {
        reportUndrawn(context, converted.error());
        return {};
    }
    context.inspection.notes << kReadAsConverted;
    return readDocument(TRY(Package::open(*converted)), context);
}

Result<> readRtf(ReaderContext& context)
{
    // LibreOffice keeps only the objects that it can open.
    if (TRY(context.file.readAll(kMaxHeldBytes)).contains("\\objdata"))
        context.reportOfWholeFile("hidden.attachment", kHasAttachment);
    return readOldDocument(context, kRtf);
}

Result<> readOldWorkbook(const Workbook& stored, ReaderContext& context)
{
    TRY(searchRawBytes(context));
    const auto package = convertedPackage(context, kXls, kXlsx);
    const auto converted
        = package.and_then([&](const Zip& zip) { return convertedWorkbook(zip, stored, context); });
    if (!converted) {
        reportUndrawn(context, converted.error());
        return checkWorkbook(stored, context);
    }
    TRY(stored.checkRest(context));
    context.inspection.notes << kReadAsConverted;
    TRY(checkWorkbook(ConvertedWorkbook(*converted), context));
    if (context.needsFindings() && hasDrawings(*package))
        checkWhatCoversCells(context);
    return {};
}

Result<> readMetafile(ReaderContext& context)
{
    context.inspection.pageCount = 1;
    TRY(searchRawBytes(context));
    const auto pdf = drawOfficeFile(context.file, context.inspection.mediaType);
    if (!pdf) {
        reportUndrawn(context, pdf.error());
        return {};
    }
    return readPagesOfPdf(*pdf, context);
}

} // namespace countersign
