#include "inspect/RecordReader.h"
#include "inspect/office/Formula.h"
#include "inspect/office/WorkbookCheck.h"

namespace countersign {
namespace {

constexpr qint64 kMaxOpaqueMetadataBytes = 64 * kKiB;

/// What it means for a workbook to have a part of some kind.
struct PartKind {
    const char* kinds; ///< As relationships name them.
    const char* code; ///< None for the parts that every workbook has.
    const char* message;
};

constexpr const char* kCannotShow = "uninspected.unsupported";

constexpr auto kPartKinds = std::to_array<PartKind>({
    {"officeDocument styles theme calcChain table sheetMetadata sharedStrings pivotTable chartStyle "
     "chartColorStyle person "
     "customXmlProps structure",
     nullptr, nullptr},
    {"core-properties extended-properties extendedProperties custom-properties customProperties customXml",
     "hidden.metadata", "The file's properties travel with it."},
    {"thumbnail printerSettings", "hidden.metadata",
     "The file carries a thumbnail or a printer's settings, which are not shown here."},
    {"comments threadedComment", "hidden.comment", "Cells have comments, which show only under the pointer."},
    {"pivotCacheDefinition pivotCacheRecords slicerCache", "hidden.pivot_cache",
     "A pivot table keeps a copy of the rows that it was made from, which anyone can get back."},
    {"revisionHeaders revisionLog usernames", "hidden.tracked_change",
     "The workbook keeps its earlier values."},
    {"oleObject package", "hidden.attachment", "Another file is embedded in this one."},
    {"externalLink connections queryTable", "link.workbook",
     "It draws on another workbook or a database, and may keep a copy of what it read."},
    {"vbaProject xlMacrosheet xlIntlMacrosheet control activeXControlBinary", "active.macro",
     "It has macros or controls, which run as a program."},
    {"drawing vmlDrawing chart chartsheet image", kCannotShow,
     "It has charts, pictures or shapes, which this version cannot show."},
});
constexpr PartKind kUnknownPart{
    "", kCannotShow,
    "This part is of a kind that is not understood, or nothing in the workbook refers to it."};

/// Searches all of a part for leaks, and keeps the first of its words.
class PartVisitor : public XmlVisitor {
public:
    PartVisitor(LeakCheck& leaks, const QString& member, QString kind)
        : m_leaks(leaks)
        , m_kind(std::move(kind))
        , m_locate([member] { return Finding{.where = "part " + member}; })
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        ++elements;
        shapesBesideNotes += (element == "shape" || element == "imagedata" ? 1 : 0)
                             - (attributes["ObjectType"] == "Note" ? 1 : 0);
        m_isPhonetic = m_isPhonetic || element == "rPh";
        m_isInString = m_isInString || element == "si";
        for (const std::string_view value : attributes.values())
            m_leaks.search(value, m_locate);
        opensByItself = opensByItself
                        || (element == "definedName"
                            && attributes.text("name").contains("auto_open", Qt::CaseInsensitive));
    }

    void end(std::string_view element, std::string_view text) override
    {
        const bool isString = m_kind == "sharedStrings" && element == "t" && m_isInString;
        if (isString && m_isPhonetic) {
            m_leaks.search(text, m_locate);
            phonetics = phonetics.isEmpty() ? toQString(text) : phonetics;
        } else if ((m_kind == "officeDocument" && element == "definedName")
                   || (m_kind == "table" && element.ends_with("Formula"))) {
            m_leaks.search(text, m_locate);
            riskyFormula = reachesOutside(text) ? toQString(text) : riskyFormula;
        } else if (!isString) { // Strings are searched where they are used.
            aside(text);
        }
        m_isPhonetic = m_isPhonetic && element != "rPh";
        m_isInString = m_isInString && element != "si";
    }

    void aside(std::string_view text) override
    {
        text = trimmed(text);
        m_leaks.search(text, m_locate);
        if (!text.empty() && words.size() < kKiB)
            words += (words.isEmpty() ? "" : " · ") + toQString(text.substr(0, kKiB));
    }

    QString phonetics;
    QString riskyFormula;
    bool opensByItself = false;
    qint64 elements = 0;
    qint64 shapesBesideNotes = 0;
    QString words;

private:
    LeakCheck& m_leaks;
    QString m_kind;
    LeakCheck::Locate m_locate;
    bool m_isInString = false;
    bool m_isPhonetic = false;
};

const PartKind& partKindNamed(const QString& kind)
{
    const auto* found = std::ranges::find_if(
        kPartKinds, [&](const PartKind& k) { return QString(k.kinds).split(' ').contains(kind); });
    return found == kPartKinds.end() ? kUnknownPart : *found;
}

Result<> checkPart(const Workbook& book, const QString& member, const QString& kind,
                   const CheckContext& context)
{
    const Zip& zip = book.package.zip;
    const auto report = [&](const QString& code, const QString& message, const QString& excerpt = {}) {
        context.findings.add(
            code, [&] { return Finding{.where = "part " + member, .message = message, .excerpt = excerpt}; },
            code == "hidden.metadata" ? Severity::Warning : Severity::Blocking);
    };

    const PartKind& meaning = partKindNamed(kind);
    PartVisitor visitor(context.leaks, member, kind);
    const bool isOpaque = kind == "thumbnail" || kind == "printerSettings";
    // A part that holds the file back anyway is searched if it happens to be XML.
    if (const auto read = isOpaque ? Result<>() : readXml(zip, member, visitor);
        !read && (!meaning.code || qstrcmp(meaning.code, "hidden.metadata") == 0))
        return read;

    if (!visitor.phonetics.isEmpty())
        report("hidden.metadata", "Text has phonetic guides.", visitor.phonetics);
    if (!visitor.riskyFormula.isEmpty())
        report("active.formula", kReachesOutside, visitor.riskyFormula);
    if (visitor.opensByItself)
        report("active.macro", "It names something to run when it is opened.");
    if (isOpaque && zip.sizeOf(member) > kMaxOpaqueMetadataBytes)
        report(kCannotShow,
               "This is too large for a thumbnail or a printer's settings, and cannot be shown.");
    else if (kind == "drawing" && visitor.elements == 1 && visitor.words.isEmpty())
        return {}; // Google Sheets gives every sheet an empty one.
    else if (kind == "vmlDrawing" && visitor.elements > 0 && visitor.shapesBesideNotes == 0)
        report("hidden.comment", "These are the boxes that cells' comments appear in.");
    else if (meaning.code)
        report(meaning.code, meaning.message, visitor.words);
    else if (!visitor.words.isEmpty())
        report("hidden.text", "This text is in the file, but no spreadsheet shows it.", visitor.words);
    return {};
}

void checkExternalTargets(const Package& package, const CheckContext& context)
{
    for (const Relationship& link : package.relationships) {
        if (!link.isExternal)
            continue;
        const bool isClicked = link.kind == "hyperlink";
        context.findings.add(
            isClicked ? "link.external" : "link.workbook",
            [&] {
                return Finding{.where = "part " + link.source,
                               .message = isClicked ? "A link leads outside the file."
                                                    : "Opening the file may fetch this.",
                               .excerpt = link.target};
            },
            isClicked ? Severity::Warning : Severity::Blocking);
    }
}

} // namespace

Result<> checkParts(const Workbook& book, const CheckContext& context)
{
    const Package& package = book.package;
    if (package.zip.hasStrayBytes())
        context.findings.addOfWholeFile("hidden.attachment",
                                        "It has bytes that belong to no part of the workbook.");
    if (book.styles.canBlankConditionally)
        context.findings.addOfWholeFile("hidden.text",
                                        "A conditional format can blank cells or turn them white.");
    checkExternalTargets(package, context);

    // A part is taken for a sheet or the shared strings only if it was really read as that.
    QMap<QString, QString> kinds{{"[content_types].xml", "structure"}};
    const Relationship* strings = package.find(package.mainPart, &Relationship::kind, "sharedStrings");
    for (const Relationship& link : package.relationships) {
        if (!link.isExternal && (link.kind != "sharedStrings" || &link == strings))
            kinds[link.target.toLower()] = link.kind;
    }
    for (const QString& member : package.zip.names()) {
        const QString kind = isRelationshipsPart(member) ? "structure" : kinds.value(member.toLower());
        const auto isThisOne
            = [&](const SheetEntry& sheet) { return sheet.part.compare(member, Qt::CaseInsensitive) == 0; };
        if (kind != "worksheet" || std::ranges::none_of(book.sheets, isThisOne))
            TRY(checkPart(book, member, kind, context));
    }
    return {};
}

} // namespace countersign
