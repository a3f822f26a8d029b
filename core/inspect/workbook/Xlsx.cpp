#include "base/Units.h"
#include "inspect/FileType.h"
#include "inspect/archive/DeflatedSource.h"
#include "inspect/office/Parts.h"
#include "inspect/workbook/Workbook.h"
#include "inspect/workbook/XlsxSheet.h"

namespace countersign {
namespace {

class StringsVisitor : public XmlVisitor {
public:
    explicit StringsVisitor(const CellStyles& styles)
        : m_run(styles)
    {
    }

    std::vector<SharedString> strings;
    std::vector<std::string> phonetics;
    std::vector<std::string> strays; ///< Text that belongs to no string.
    std::vector<std::string> settings;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        if (element == "si")
            strings.emplace_back();
        else if (m_isInString && element != "t")
            m_run.start(element, attributes);
        m_isInString = m_isInString || element == "si";
        m_isPhonetic = m_isPhonetic || element == "rPh";
        for (const auto& [name, value, space] : attributes.all()) {
            if (name != "space" && (settings.empty() || settings.back() != value))
                settings.emplace_back(value);
        }
    }

    void end(std::string_view element, std::string_view text) override
    {
        if (element != "t" || !m_isInString)
            aside(text);
        else if (m_isPhonetic)
            phonetics.emplace_back(text);
        else
            addRun(text);
        m_isInString = m_isInString && element != "si";
        m_isPhonetic = m_isPhonetic && element != "rPh";
    }

    bool isRepetitive() const override { return true; }

    void aside(std::string_view text) override
    {
        if (!trimmed(text).empty())
            strays.emplace_back(text);
    }

private:
    void addRun(std::string_view text)
    {
        strings.back().text += unescapeCellText(text);
        m_run.endRun(text, strings.back().runs);
    }

    LookReader m_run;
    bool m_isInString = false;
    bool m_isPhonetic = false;
};

class XlsxWorkbook final : public Workbook {
public:
    explicit XlsxWorkbook(Package package)
        : m_package(std::move(package))
    {
    }

    Result<> load()
    {
        TRY(forEachElement(m_package.zip, m_package.mainPart,
                           [&](std::string_view element, const XmlAttributes& attributes) {
                               if (element == "workbookPr" && attributes.isTrue("date1904"))
                                   m_commons.styles.countsFrom1904 = true;
                               else if (element == "calcPr")
                                   readCalculationSettings(attributes);
                               else if (element == "sheet" && std::ssize(sheets) <= kMaxSheets)
                                   addSheet(attributes);
                           }));
        if (std::ssize(sheets) > kMaxSheets)
            return pastLimit(counted(kMaxSheets, "sheet"));
        const QString styles = m_package.partOf(m_package.mainPart, "styles");
        m_commons.styles.palette
            = TRY(Palette::read(m_package.zip, m_package.partOf(m_package.mainPart, "theme"), styles));
        if (!styles.isEmpty())
            TRY(m_commons.styles.read(m_package.zip, styles));
        m_stringsPart = m_package.partOf(m_package.mainPart, "sharedStrings");
        openLargestParts();
        if (!m_stringsPart.isEmpty())
            TRY(readXml(unpacker(m_stringsPart), m_store));
        m_commons.strings = std::move(m_store.strings);
        return {};
    }

    Result<SheetOutline> readAsStored(const SheetEntry& sheet, const SheetHandlers& handlers) const override
    {
        if (!sheet.hasCells)
            return SheetOutline();
        auto outline = readXlsxSheet(unpacker(m_sheetParts[static_cast<qsizetype>(sheet.position)]),
                                     m_commons, handlers);
        m_hasDamagedSheet = m_hasDamagedSheet || !outline;
        return outline;
    }

    ChartValues chartValues() const override
    {
        QStringList charts;
        for (const Relationship& link : m_package.relationships) {
            if (!link.isExternal && (link.kind == "chart" || link.kind == "chartEx"))
                charts.append(link.target.toLower());
        }
        charts.removeDuplicates();
        return {m_package.zip, charts};
    }

    void startScanning(ReaderContext& context) const override
    {
        for (const Source& part : m_largest)
            context.scanMeanwhile("part " + part.name, part);
    }

    Result<> checkRest(ReaderContext& context) const override
    {
        if (context.needsFindings())
            checkStoreOfText(context);
        return checkParts(m_package, partsReadHere(), context, m_largest.keys());
    }

private:
    /// Macro sheets are read as sheets, and are reported as parts too.
    QStringList partsReadHere() const
    {
        QStringList parts{m_stringsPart};
        for (const Relationship& link : m_package.relationships) {
            if (link.kind == "worksheet" && m_sheetParts.contains(link.target))
                parts.append(link.target);
        }
        parts.removeDuplicates();
        return parts;
    }

    /// These are unpacked and scanned on threads of their own. One that fails here fails again when it is
    /// read.
    void openLargestParts()
    {
        constexpr qsizetype kMostParts = 3;
        const Zip& zip = m_package.zip;
        QStringList parts = partsReadHere();
        std::ranges::stable_sort(parts, std::greater(),
                                 [&](const QString& part) { return zip.sizeOf(part); });
        for (const QString& part : parts.mid(0, kMostParts)) {
            if (const auto source = zip.largeMember(part))
                m_largest[part] = *source;
        }
    }

    ReaderContext::Unpack unpacker(const QString& part) const
    {
        if (!m_largest.contains(part))
            return m_package.zip.unpacker(part);
        return [source = m_largest[part]](const ChunkSink& sink) {
            return readAhead(source, 0, source.size, sink);
        };
    }

    void readCalculationSettings(const XmlAttributes& settings)
    {
        m_commons.awaitsCalculation = settings.isTrue("fullCalcOnLoad");
        const bool skipsOnSave = !settings["calcOnSave"].empty() && !settings.isTrue("calcOnSave");
        isSavedUncalculated
            = m_commons.awaitsCalculation || (settings["calcMode"] == "manual" && skipsOnSave);
    }
    void addSheet(const XmlAttributes& attributes)
    {
        const Relationship* link
            = m_package.find(m_package.mainPart, &Relationship::id, attributes.qualified().text("id"));
        const bool hasCells
            = link && !link->isExternal && (link->kind == "worksheet" || link->kind.endsWith("Macrosheet"));
        const std::string_view state = attributes["state"];
        m_sheetParts.append(hasCells ? link->target : QString());
        sheets.push_back({attributes.text("name"), sheets.size(), !state.empty() && state != "visible",
                          hasCells, hasCells && !m_package.partOf(link->target, "table").isEmpty()});
    }

    void checkStoreOfText(ReaderContext& context) const
    {
        const Finding place{.where = "the workbook's store of text"};
        QStringList inNoCell;
        QStringList phonetics;
        const auto found = [&](QStringList& quoted, const std::string& text) {
            if (quoted.size() < FindingList::kMaxPerCode)
                quoted.append(toQString(text));
            context.leaks.search(text, fixedAt(place));
        };
        for (const SharedString& string : m_commons.strings) {
            if (!string.isUsed && m_hasDamagedSheet) // Its cell may lie past the fault.
                context.leaks.search(string.text, fixedAt(place));
            else if (!string.isUsed && !trimmed(string.text).empty())
                found(inNoCell, string.text);
        }
        for (const std::string& text : m_store.strays)
            found(inNoCell, text);
        for (const std::string& text : m_store.phonetics)
            found(phonetics, text);
        if (!inNoCell.isEmpty())
            context.report("hidden.text",
                           place.saying("This text is in the file, but in no cell.", inNoCell.join(" · ")));
        if (!phonetics.isEmpty())
            context.report("hidden.metadata",
                           place.saying("Text has phonetic guides.", phonetics.join(" · ")));
        for (const std::string& text : m_store.settings)
            context.leaks.searchSetting(text, fixedAt(place));
    }

    Package m_package;
    QStringList m_sheetParts;
    QString m_stringsPart;
    QMap<QString, Source> m_largest;
    XlsxCommons m_commons;
    StringsVisitor m_store{m_commons.styles};
    mutable bool m_hasDamagedSheet = false;
};

} // namespace

OpenedWorkbook openXlsx(const Zip& zip)
{
    const Package package = TRY(Package::open(zip));
    const bool hasMacros = package.mainContentType.endsWith("ms-excel.sheet.macroEnabled.main+xml");
    if (!hasMacros && !package.mainContentType.endsWith("spreadsheetml.sheet.main+xml"))
        return nullptr;
    auto book = std::make_shared<XlsxWorkbook>(package);
    book->mediaType = hasMacros ? kXlsm : kXlsx;
    TRY(book->load());
    return book;
}

} // namespace countersign
