#include "inspect/office/Parts.h"

#include "inspect/office/CompoundFile.h"
#include "inspect/office/Drawing.h"
#include "inspect/office/Mentions.h"
#include "inspect/office/PartKinds.h"
#include "inspect/office/Properties.h"
#include "inspect/workbook/Formula.h"

#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

bool isCountOrFlag(std::string_view text)
{
    return text == "true" || text == "false"
           || (text.size() < 5 && text.find_first_not_of("0123456789") == std::string_view::npos);
}

/// Searches all of a part for leaks, and keeps the first of its words.
class PartVisitor : public SearchingVisitor {
public:
    PartVisitor(ReaderContext& context, const QString& part, PartTreatment treatment,
                PropertiesVisitor& properties)
        : SearchingVisitor(context, part)
        , m_treatment(treatment)
        , m_properties(properties)
        , m_label(part.section('/', -1).section('.', 0, 0))
    {
    }

    QString words;
    qint64 firstLine = -1;
    qint64 elements = 0;
    std::string root;
    DefinedNames names;

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        SearchingVisitor::start(element, attributes);
        if (elements++ == 0)
            root = element;
        if (m_treatment == PartTreatment::Properties)
            m_properties.start(element, attributes);
        if (element == "definedName")
            m_name = {attributes.text("name"), attributes.isTrue("hidden")};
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
        if (m_treatment == PartTreatment::Properties)
            m_properties.end(element, text);
        if (element == "definedName")
            names.add(m_name.first, toQString(text), m_name.second);
        if (m_treatment == PartTreatment::Text) {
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
                 && (m_treatment != PartTreatment::Words || !isCountOrFlag(text)))
            words += (words.isEmpty() ? "" : " · ") + toQString(text.substr(0, kKiB));
    }

private:
    PartTreatment m_treatment;
    PropertiesVisitor& m_properties;
    std::pair<QString, bool> m_name; ///< And whether it is hidden.
    QString m_label;
};

/// Checks a package's parts, and makes one finding of those that are there for one reason.
class PartsCheck {
public:
    PartsCheck(const Package& package, ReaderContext& context)
        : m_package(package)
        , m_context(context)
    {
        for (const Relationship& link : package.relationships) {
            // A part that is named as two things is taken for the one that holds the file back.
            if (const Relationship*& known = m_links[link.target.toLower()];
                !link.isExternal && (!known || weightOf(link) > weightOf(*known)))
                known = &link;
        }
    }

    Result<> check(const QString& part)
    {
        const bool isStructure = isRelationshipsPart(part) || part.toLower() == "[content_types].xml";
        const QString kindName = isStructure ? "structure" : kindNameOf(part);
        const PartKind& kind = partKindNamed(kindName);
        const Finding place{.where = "part " + part};
        if (kind.treatment == PartTreatment::Unknown)
            return checkUnknownPart(m_package.zip, part, m_context);
        if (kind.treatment == PartTreatment::Member) {
            // A project of macros says what it is when it is read.
            const qint64 macros = m_context.findings.count("active.macro");
            const auto added = m_context.addMember(part, Inclusion::Embedded, m_package.zip.unpacker(part));
            if (kind.code
                && (qstrcmp(kind.code, "active.macro") != 0 || m_context.findings.count(kind.code) == macros))
                note(part, kind, place);
            return added;
        }
        if (kind.treatment == PartTreatment::Opaque) {
            const bool isFirst = !std::exchange(m_isMentioned[kindName], true);
            return checkOpaquePart(m_package.zip, part, kindName == "font" ? 32 * kMiB : 512 * kKiB,
                                   isFirst ? kind.message : "", m_context);
        }
        TRY(m_context.scanPart(place.where, m_package.zip.unpacker(part)));
        const auto read = kind.treatment == PartTreatment::Drawing ? readDrawing(m_package, part, m_context)
                                                                   : checkXml(part, kind);
        // The other parts can still be read.
        if (!read && read.error().code == ErrorCode::InputInvalid)
            m_context.report("uninspected.damaged", place.saying(read.error().message));
        return read || read.error().code == ErrorCode::InputInvalid ? Result<>() : read;
    }

    void report() const
    {
        m_properties.report(m_context.findings);
        for (const Finding& finding : m_found)
            m_context.findings.addAs(finding.severity, finding.code, finding);
    }

    QString kindNameOf(const QString& part) const
    {
        const Relationship* link = m_links.value(part.toLower());
        return link ? link->kind : QString();
    }

private:
    static int weightOf(const Relationship& link)
    {
        const PartKind& kind = partKindNamed(link.kind);
        if (kind.code && qstrcmp(kind.code, "hidden.metadata") != 0)
            return 3;
        if (kind.treatment == PartTreatment::Structure || kind.treatment == PartTreatment::Drawing)
            return 2;
        return kind.treatment == PartTreatment::Opaque ? 0 : 1;
    }

    Result<> checkXml(const QString& part, const PartKind& kind)
    {
        PartVisitor visitor(m_context, part, kind.treatment, m_properties);
        const auto read = readXml(m_package.zip, part, visitor);
        visitor.names.report(m_context.findings);
        Finding place{.where = "part " + part, .excerpt = visitor.words, .line = visitor.firstLine};
        // LibreOffice leaves a list of comments with none in it, and Word a list of sources.
        const bool isEmpty = visitor.elements == 1 && visitor.words.isEmpty();
        if (qstrcmp(kind.code, "hidden.metadata") == 0) {
            const bool holdsData = !visitor.words.isEmpty() || (kindNameOf(part) == "customXml" && !isEmpty);
            place.severity = holdsData ? Severity::Warning : Severity::Info;
            if (visitor.root != "gDocsCustomXmlDataStorage" || m_package.zip.sizeOf(part) > 512 * kKiB)
                note(part, kind, place);
        } else if (kind.code && (!isEmpty || qstrcmp(kind.code, "hidden.comment") != 0)) {
            note(part, kind, place);
        } else if (kind.treatment == PartTreatment::Structure && !visitor.words.isEmpty()) {
            m_context.report("hidden.text", place.saying(kShownByNothing, visitor.words));
        }
        return read;
    }

    /// A pivot cache's records are one cause with its definition, and a sheet's threaded comments with its
    /// notes.
    QString causeOf(const QString& part, const PartKind& kind) const
    {
        const Relationship* link = m_links.value(part.toLower());
        if (!link || qstrcmp(kind.code, "hidden.metadata") == 0)
            return kind.code;
        const bool belongsToSource = qstrcmp(kind.code, "hidden.comment") == 0
                                     || qstrcmp(partKindNamed(kindNameOf(link->source)).code, kind.code) == 0;
        return kind.code + (belongsToSource ? link->source : part).toLower();
    }

    void note(const QString& part, const PartKind& kind, Finding finding)
    {
        finding.code = kind.code;
        finding.message = kind.message;
        for (const Relationship& link : m_package.relationships) {
            if (link.isExternal && link.source.compare(part, Qt::CaseInsensitive) == 0)
                finding.excerpt
                    = link.target + (finding.excerpt.isEmpty() ? "" : " · ") + finding.excerpt.left(kKiB);
        }
        Finding& kept = m_found[causeOf(part, kind)];
        if (kept.code.isEmpty() || finding.severity > kept.severity)
            kept = finding;
        else if (!finding.excerpt.isEmpty() && kept.excerpt.size() < kKiB)
            kept.excerpt += (kept.excerpt.isEmpty() ? "" : " · ") + finding.excerpt;
    }

    const Package& m_package;
    ReaderContext& m_context;
    QHash<QString, const Relationship*> m_links; ///< By their targets, in lower case.
    QHash<QString, bool> m_isMentioned;
    QMap<QString, Finding> m_found; ///< By cause.
    PropertiesVisitor m_properties;
};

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
    // With the words of "Page 1 of 9" as programs write them in their default footers.
    static const QRegularExpression furniture(
        R"(&"[^"]*"|&K([0-9a-f]{6}|\d\d[-+]\d{3})|&[A-Z]|[\s\d&/?():.,-]|p[aá]g(e|ina)|seite|str[ao]na|str[aá]nka|)"
        R"(sid[ae]|sivu|oldal|sayfa|puslapis|halaman|trang|страница|сторінка|σελίδα|ページ|페이지|[第页頁共]|)"
        R"(of|von|van|sur|d[ei]|a[fv]|из)",
        QRegularExpression::CaseInsensitiveOption);
    return QString(text).remove(furniture).isEmpty();
}

SearchingVisitor::SearchingVisitor(ReaderContext& context, const QString& part)
    : m_context(context)
    , m_place{.where = "part " + part}
{
}

void SearchingVisitor::start(std::string_view element, const XmlAttributes& attributes)
{
    if (!m_context.needsFindings())
        return;
    for (const auto& [name, value, space] : attributes.all()) {
        m_context.leaks.searchSetting(value, fixedAt(m_place));
        if (name.starts_with("altText")
            || ((name == "descr" || name == "title") && (element == "cNvPr" || element == "docPr"))
            || (name == "val" && (element == "tblCaption" || element == "tblDescription")))
            mentionAltText(m_context.findings, m_place, value);
    }
}

void SearchingVisitor::aside(std::string_view text)
{
    m_context.leaks.search(text, fixedAt(m_place));
    // Office marks its own files with an instruction of this form.
    if (trimmed(text).empty() || text.starts_with("progid="))
        return;
    // A few plain words label the markup, as in a template that was written by hand.
    static const QRegularExpression label(R"(\A\s*(\p{L}++[-\s]*+){1,8}\z)");
    const QString words = toQString(text);
    const Severity severity = namesOnlyProgram(words)                       ? Severity::Info
                              : words.size() <= 60 && words.contains(label) ? Severity::Warning
                                                                            : Severity::Blocking;
    m_context.findings.addAs(severity, "hidden.text", m_place.saying(kShownByNothing, words));
}

Result<> checkOpaquePart(const Zip& zip, const QString& part, qint64 maxBytes, const QString& message,
                         ReaderContext& context)
{
    const Finding place{.where = "part " + part};
    if (zip.sizeOf(part) > maxBytes)
        context.report(
            "uninspected.unsupported",
            place.saying("This is larger than a part of its kind should be, and cannot be shown."));
    else if (!message.isEmpty())
        context.findings.addAs(Severity::Info, "hidden.metadata", place.saying(message));
    if (!context.needsFindings())
        return {};
    TRY(context.scanPart(place.where, zip.unpacker(part)));
    context.leaks.searchBinary(viewOf(TRY(zip.readAll(part, kMaxHeldBytes))), fixedAt(place));
    return {};
}

Result<> checkUnknownPart(const Zip& zip, const QString& part, ReaderContext& context)
{
    const qint64 before = context.findings.count("uninspected.unsupported");
    const auto added = context.addMember(part, Inclusion::Embedded, zip.unpacker(part));
    if (context.findings.count("uninspected.unsupported") == before)
        context.report("uninspected.unsupported", {.where = "part " + part, .message = kPartNotUnderstood});
    return added;
}

Result<> checkParts(const Package& package, const QStringList& alreadyRead, ReaderContext& context,
                    const QStringList& alreadyScanned)
{
    package.zip.checkContainer(context);
    PartsCheck check(package, context);
    const auto reporting = qScopeGuard([&] { check.report(); });
    for (const Relationship& link : package.relationships) {
        // The part that keeps what was read of another workbook is reported itself.
        if (link.isExternal
            && (check.kindNameOf(link.source) != "externalLink" || !package.zip.has(link.source)))
            checkExternalTarget(link, context);
    }
    QSet<QString> read;
    for (const QString& part : alreadyRead)
        read.insert(part.toLower());

    const QStringList parts = package.zip.names();
    for (qint64 done = 0; const QString& part : parts) {
        TRY(context.step("Checking its parts", done++, parts.size()));
        if (!read.contains(part.toLower()))
            TRY(check.check(part));
        else if (!alreadyScanned.contains(part, Qt::CaseInsensitive))
            TRY(context.scanPart("part " + part, package.zip.unpacker(part)));
    }
    return {};
}

} // namespace countersign
