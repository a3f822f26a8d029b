#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/archive/DeflatedSource.h"
#include "inspect/office/OdfPackage.h"
#include "inspect/office/Parts.h"
#include "inspect/workbook/OdfPart.h"
#include "inspect/workbook/OdsSheet.h"
#include "inspect/workbook/Workbook.h"

namespace countersign {
namespace {

class OdsWorkbook final : public Workbook {
public:
    explicit OdsWorkbook(OdfPackage package)
        : m_package(std::move(package))
    {
        mediaType = kOds;
    }

    /// All the sheets are in the one part, so it takes a reading to find them.
    Result<> load()
    {
        constexpr qint64 kMaxContentBytes = 2 * kMaxHeldBytes;
        const Zip& zip = m_package.zip;
        if (zip.has("styles.xml"))
            TRY(readXml(zip, "styles.xml", m_stylesPart));
        if (const auto large = zip.largeMember(kOdfContent); large && large->size <= kMaxContentBytes)
            m_content = *large;
        else
            m_content = Source::of(kOdfContent, TRY(zip.readAll(kOdfContent, kMaxContentBytes)));
        TRY(readXml([&](const ChunkSink& sink) { return readAhead(m_content, 0, m_content.size, sink); },
                    m_outline));
        mayHaveDrawings = m_outline.hasDrawings;
        if (std::ssize(m_outline.tables) > kMaxSheets)
            return pastLimit(counted(kMaxSheets, "sheet"));
        for (const auto& table : m_outline.tables)
            sheets.push_back({table.name, sheets.size(), m_styles.hidesRange(table.style)});
        return {};
    }

    Result<SheetOutline> readAsStored(const SheetEntry& sheet, const SheetHandlers& handlers) const override
    {
        const auto& table = m_outline.tables.at(sheet.position);
        const auto rootWithTable = [&](const ChunkSink& sink) -> Result<> {
            TRY(readAhead(m_content, 0, m_outline.rootTagEnd, sink));
            TRY(readAhead(m_content, table.begin, table.end, sink));
            return readAhead(m_content, m_outline.rootEndTagBegin, m_content.size, sink);
        };
        return readOdsSheet(rootWithTable, m_styles, handlers);
    }

    ChartValues chartValues() const override
    {
        QStringList parts;
        for (const QString& folder : m_package.charts)
            parts.append(folder + '/' + kOdfContent);
        parts.removeDuplicates();
        return {m_package.zip, parts};
    }

    void startScanning(ReaderContext& context) const override
    {
        context.scanMeanwhile(QString("part ") + kOdfContent, m_content);
    }

    Result<> checkRest(ReaderContext& context) const override
    {

        m_outline.report(context, "hidden.text", kShownByNothing);
        m_stylesPart.report(context, {}, {});
        return m_package.checkOtherParts([this](const QString& part) { return m_outline.mentions(part); },
                                         context);
    }

private:
    OdfPackage m_package;
    Source m_content;

    OdsStyles m_styles;
    OdfPartVisitor m_stylesPart{"styles.xml", m_styles};
    OdfPartVisitor m_outline{kOdfContent, m_styles}; ///< Of everything but the cells.
};

} // namespace

OpenedWorkbook openOds(const Zip& zip)
{
    if (odfTypeOf(zip) != kOds)
        return nullptr;
    auto book = std::make_shared<OdsWorkbook>(TRY(OdfPackage::open(zip)));
    TRY(book->load());
    return book;
}

} // namespace countersign
