#include "inspect/office/Parts.h"

#include "inspect/office/CompoundFile.h"
#include "inspect/office/Drawing.h"
#include "inspect/workbook/Formula.h"

#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

enum class Treatment : std::uint8_t {
    Structure, ///< XML that should have no text.
    Settings, ///< XML whose text is only searched.
    Words, ///< XML whose text is quoted in the finding.
    Text, ///< XML whose text is shown, marked as hidden.
    Drawing,
    Member,
    Opaque,
};

/// What it means for a file to have a part of some kind.
struct PartKind {
    const char* kinds; ///< As relationships name them.
    Treatment treatment;
    const char* code = nullptr;
    const char* message = nullptr;
};

constexpr auto kPartKinds = std::to_array<PartKind>({
    {"officeDocument styles stylesWithEffects theme themeOverride calcChain table sheetMetadata pivotTable "
     "chartStyle chartColorStyle chartsheet customXmlProps structure settings webSettings fontTable "
     "numbering "
     "presProps viewProps tableStyles diagramLayout diagramQuickStyle diagramColors commentsExtended "
     "commentsIds "
     "commentsExtensible FeaturePropertyBag",
     Treatment::Structure},
    {"core-properties extended-properties extendedProperties custom-properties customProperties customXml "
     "classificationlabels tags revisionInfo changesInfo intelligence",
     Treatment::Words, "hidden.metadata", kHasProperties},
    {"person people commentAuthors authors", Treatment::Settings},
    {"thumbnail printerSettings", Treatment::Opaque, "hidden.metadata",
     "The file carries a thumbnail or a printer's settings, which are not shown here."},
    {"font", Treatment::Opaque, "hidden.metadata", "The file carries a font, which is not shown here."},
    {"comments threadedComment", Treatment::Text, "hidden.comment", kHasComments},
    {"pivotCacheDefinition pivotCacheRecords slicerCache", Treatment::Words, "hidden.pivot_cache",
     "A pivot table keeps a copy of the rows that it was made from, which anyone can get back."},
    {"revisionHeaders revisionLog usernames", Treatment::Text, "hidden.tracked_change",
     "The workbook keeps its earlier values."},
    {"externalLink connections queryTable", Treatment::Text, "link.workbook", kDrawsOnOthers},
    {"xlMacrosheet xlIntlMacrosheet control webextension webextensiontaskpanes wordVbaData", Treatment::Words,
     "active.macro", kHasMacros},
    {"vbaProject activeXControlBinary", Treatment::Member, "active.macro", kHasMacros},
    {"oleObject package aFChunk audio video media", Treatment::Member, "hidden.attachment", kHasAttachment},
    {"image", Treatment::Member},
    {"drawing vmlDrawing chart chartEx chartUserShapes diagramData diagramDrawing", Treatment::Drawing},
});
constexpr PartKind kUnknownPart{"", Treatment::Member, "uninspected.unsupported", kPartNotUnderstood};

const PartKind& partKindNamed(const QString& kind)
{
    const auto* found = std::ranges::find_if(
        kPartKinds, [&](const PartKind& k) { return QString(k.kinds).split(' ').contains(kind); });
    return found == kPartKinds.end() ? kUnknownPart : *found;
}

bool isCountOrFlag(std::string_view text)
{
    return text == "true" || text == "false"
           || (text.size() < 5 && text.find_first_not_of("0123456789") == std::string_view::npos);
}

/// Searches all of a part for leaks, and keeps the first of its words.
class PartVisitor : public SearchingVisitor {
public:
    PartVisitor(ReaderContext& context, const QString& part, Treatment treatment)
        : SearchingVisitor(context, part)
        , m_treatment(treatment)
        , m_label(part.section('/', -1).section('.', 0, 0))
    {
    }

    QString words;
    qint64 firstLine = -1;
    qint64 elements = 0;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        SearchingVisitor::start(element, attributes);
        ++elements;
        if (element == "definedName" && attributes.text("name").contains("auto_open", Qt::CaseInsensitive))
            m_context.report("active.macro", m_place.saying("It names something to run when it is opened."));
        else if (element == "docVar")
            m_context.report("hidden.metadata", m_place.saying("The document keeps variables.",
                                                               attributes.qualified().text("val")));
        else if (element == "comment" && !attributes["ref"].empty())
            m_label = "Comment, " + attributes.text("ref");
        // A pivot cache keeps its values in attributes.
        if (const std::string_view value = attributes["v"]; element == "n" && !value.empty())
            m_context.leaks.search(value, fixedAt(m_place));
    }

    void end(std::string_view element, std::string_view text) override
    {
        text = trimmed(text);
        if (text.empty())
            return;
        if (m_treatment == Treatment::Text) {
            LineBuilder line;
            line.add(toQString(text), Mark::Hidden);
            const qint64 index = m_context.showAndSearch(line.take(std::exchange(m_label, {})), m_place);
            firstLine = firstLine < 0 ? index : firstLine;
        } else {
            m_context.leaks.search(text, fixedAt(m_place));
        }
        const bool isFormula = element == "definedName" || element.ends_with("Formula");
        if (isFormula && reachesOutside(text))
            m_context.report("active.formula", m_place.saying(kReachesOutside, toQString(text)));
        else if (!isFormula && words.size() < kKiB
                 && (m_treatment != Treatment::Words || !isCountOrFlag(text)))
            words += (words.isEmpty() ? "" : " · ") + toQString(text.substr(0, kKiB));
    }

private:
    Treatment m_treatment;
    QString m_label;
};

Result<> checkXmlPart(const Package& package, const QString& part, const PartKind& kind,
                      ReaderContext& context)
{
    PartVisitor visitor(context, part, kind.treatment);
    const auto read = readXml(package.zip, part, visitor);
    const Finding place{.where = "part " + part, .line = visitor.firstLine};
    // LibreOffice leaves a list of comments with none in it.
    const bool isEmptyList
        = qstrcmp(kind.code, "hidden.comment") == 0 && visitor.elements == 1 && visitor.words.isEmpty();
    if (kind.code && !isEmptyList)
        context.report(kind.code, place.saying(kind.message, visitor.words));
    else if (kind.treatment == Treatment::Structure && !visitor.words.isEmpty())
        context.report("hidden.text", place.saying(kShownByNothing, visitor.words));
    return read;
}

Result<> checkPart(const Package& package, const QString& part, const QString& kindName,
                   ReaderContext& context)
{
    const PartKind& kind = partKindNamed(kindName);
    const Finding place{.where = "part " + part};
    if (kind.treatment == Treatment::Member) {
        if (kind.code)
            context.report(kind.code, place.saying(kind.message));
        return context.addMember(part, Inclusion::Embedded, package.zip.unpacker(part));
    }
    if (kind.treatment == Treatment::Opaque)
        return checkOpaquePart(package.zip, part, kindName == "font" ? 32 * kMiB : 512 * kKiB, kind.message,
                               context);
    TRY(context.scanPart(place.where, package.zip.unpacker(part)));
    const auto read = kind.treatment == Treatment::Drawing ? readDrawing(package, part, context)
                                                           : checkXmlPart(package, part, kind, context);
    // The other parts can still be read.
    if (!read && read.error().code == ErrorCode::InputInvalid)
        context.report("uninspected.damaged", place.saying(read.error().message));
    return read || read.error().code == ErrorCode::InputInvalid ? Result<>() : read;
}

void checkExternalTarget(const Relationship& link, ReaderContext& context)
{
    static const QRegularExpression remote(R"(\A(?!file:///[A-Za-z]:|[A-Za-z]:\\)(\w+:|\\\\|//))");
    const auto report = [&](const QString& code, const QString& message) {
        context.report(code, {.where = "part " + link.source, .message = message, .excerpt = link.target});
    };
    if (link.kind == "hyperlink")
        report("link.external", kLinksOutside);
    else if (link.kind == "image")
        report("link.external", kMayFetch);
    else if (link.kind != "attachedTemplate")
        report("link.workbook", kMayFetch);
    else if (link.target.contains(remote))
        report("active.macro", "Opening the file fetches a template, which may have macros.");
    else
        report("hidden.metadata", "It names the template that it was made from.");
}

} // namespace

bool isPageFurniture(const QString& text)
{
    static const QRegularExpression furniture(R"(&"[^"]*"|&K[0-9a-f]{6}|&[A-Z]|page|of|[\s\d&/?():.,-])",
                                              QRegularExpression::CaseInsensitiveOption);
    return QString(text).remove(furniture).isEmpty();
}

SearchingVisitor::SearchingVisitor(ReaderContext& context, const QString& part)
    : m_context(context)
    , m_place{.where = "part " + part}
{
}

void SearchingVisitor::start(std::string_view, const XmlAttributes& attributes)
{
    if (!m_context.needsFindings())
        return;
    for (const auto& [name, value, space] : attributes.all())
        m_context.leaks.searchSetting(value, fixedAt(m_place));
}

void SearchingVisitor::aside(std::string_view text)
{
    m_context.leaks.search(text, fixedAt(m_place));
    // Office marks its own files with an instruction of this form.
    if (!trimmed(text).empty() && !text.starts_with("progid="))
        m_context.report("hidden.text", m_place.saying(kShownByNothing, toQString(text)));
}

Result<> checkOpaquePart(const Zip& zip, const QString& part, qint64 maxBytes, const QString& message,
                         ReaderContext& context)
{
    const Finding place{.where = "part " + part};
    if (zip.sizeOf(part) > maxBytes)
        context.report(
            "uninspected.unsupported",
            place.saying("This is larger than a part of its kind should be, and cannot be shown."));
    else
        context.report("hidden.metadata", place.saying(message));
    if (!context.needsFindings())
        return {};
    TRY(context.scanPart(place.where, zip.unpacker(part)));
    context.leaks.searchBinary(viewOf(TRY(zip.readAll(part, kMaxHeldBytes))), fixedAt(place));
    return {};
}

Result<> checkParts(const Package& package, const QStringList& alreadyRead, ReaderContext& context)
{
    package.zip.checkContainer(context);
    QMap<QString, QString> kinds{{"[content_types].xml", "structure"}};
    for (const Relationship& link : package.relationships) {
        // A part that is named as two things is taken for the one that holds the file back.
        if (link.isExternal)
            checkExternalTarget(link, context);
        else if (QString& kind = kinds[link.target.toLower()]; kind.isEmpty() || !partKindNamed(kind).code)
            kind = link.kind;
    }
    QSet<QString> read;
    for (const QString& part : alreadyRead)
        read.insert(part.toLower());

    const QStringList parts = package.zip.names();
    for (qint64 done = 0; const QString& part : parts) {
        TRY(context.step("Checking its parts", done++, parts.size()));
        if (read.contains(part.toLower()))
            TRY(context.scanPart("part " + part, package.zip.unpacker(part)));
        else
            TRY(checkPart(package, part,
                          isRelationshipsPart(part) ? "structure" : kinds.value(part.toLower()), context));
    }
    return {};
}

} // namespace countersign
