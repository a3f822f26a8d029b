#include "inspect/office/Cropping.h"
#include "inspect/office/Documents.h"
#include "inspect/office/Parts.h"
#include "inspect/office/WordFields.h"
#include "inspect/office/WordStyles.h"

#include <QRegularExpression>
#include <QSet>

namespace countersign {
namespace {

/// A part that holds paragraphs.
struct Story {
    const char* kind;
    const char* label;
    bool isHidden = false;
    bool isDrawn = true;
    bool mayHaveNoPage = false;
};

constexpr auto kStories = std::to_array<Story>({{"officeDocument", ""},
                                                {"header", "Header", false, true, true},
                                                {"footer", "Footer", false, true, true},
                                                {"footnotes", "Footnote"},
                                                {"endnotes", "Endnote"},
                                                {"comments", "Comment", true},
                                                {"glossaryDocument", "Building block", false, false}});

/// What the stories of one document have in common.
struct WordDocument {
    WordStyles styles;
    DrawnDocument& drawn;
    QSet<QString> citedNotes;
};

class WordVisitor : public SearchingVisitor {
public:
    WordVisitor(ReaderContext& context, const QString& part, const Story& story, WordDocument& document)
        : SearchingVisitor(context, part)
        , m_story(story)
        , m_document(document)
        , m_scopes{{.vanishes = document.styles.hidesByDefault(),
                    .mark = story.isHidden ? std::optional(Mark::Hidden) : std::nullopt}}
    {
    }

    void start(std::string_view element, const XmlAttributes& attributes) override
    {
        SearchingVisitor::start(element, attributes);
        const XmlAttributes own = attributes.qualified();
        const std::string parent = m_scopes.back().element;
        m_scopes.push_back(m_scopes.back());
        Scope& scope = m_scopes.back();
        scope.element = element;

        if (element == "ins" || element == "moveTo" || element == "del" || element == "moveFrom"
            || element.ends_with("PrChange"))
            startChange(element, own);
        else if (element.ends_with("Pr") && element != "docPr" && element != "cNvPr")
            scope.isInOldFormat
                = scope.isInOldFormat || (element == "rPr" && parent == "pPr"); // The pilcrow's own.
        else if (parent.ends_with("Pr") && !scope.isInOldFormat && m_scopes.size() > 3)
            applyProperty(element, attributes, m_scopes[m_scopes.size() - 3]);
        else
            startContent(element, attributes);
    }

    void end(std::string_view element, std::string_view text) override
    {
        const Scope scope = m_scopes.back();
        m_scopes.pop_back();
        if (element == "t" || element == "delText")
            addText(toQString(text), scope);
        else if (element == "instrText" || element == "delInstrText")
            m_field += toQString(text);
        else if (element == "posOffset" || element == "align" || element.starts_with("pct"))
            m_context.leaks.searchSetting(text, fixedAt(m_place));
        else
            addText(toQString(trimmed(text)), {.mark = Mark::Hidden});

        if (element == "p" || m_scopes.size() == 1)
            endParagraph(scope);
    }

private:
    struct Scope {
        std::string element;
        bool vanishes = false;
        std::optional<Mark> mark;
        bool isWorkedOut = false; ///< A program draws it afresh, in its own way.
        bool isInOldFormat = false;
        bool isFallback = false;
    };

    void startChange(std::string_view element, const XmlAttributes& attributes)
    {
        Scope& scope = m_scopes.back();
        scope.isInOldFormat = true;
        if (!element.ends_with("PrChange")) {
            scope.isInOldFormat = m_scopes[m_scopes.size() - 2].isInOldFormat;
            if (scope.mark != Mark::Deleted)
                scope.mark = element == "ins" || element == "moveTo" ? Mark::Inserted : Mark::Deleted;
        }
        m_changedBy = attributes.text("author");
    }

    /// `owner` is the run, paragraph, cell or table that the property is of.
    void applyProperty(std::string_view element, const XmlAttributes& attributes, Scope& owner) const
    {
        if (element == "pStyle" || element == "rStyle" || element == "tblStyle")
            owner.vanishes
                = m_document.styles.hides(attributes.qualified().text("val")).value_or(owner.vanishes);
        else if (element == "vanish")
            owner.vanishes = turnsOn(attributes);
        else if (element == "dataBinding" || element == "date" || element == "dropDownList"
                 || element == "comboBox")
            owner.isWorkedOut = true;
    }

    void startContent(std::string_view element, const XmlAttributes& attributes)
    {
        const XmlAttributes own = attributes.qualified();
        Scope& scope = m_scopes.back();
        if (element == "tab" || element == "br" || element == "cr") {
            if (m_scopes[m_scopes.size() - 2].element == "r")
                m_paragraph.add(" ");
        } else if (element == "noBreakHyphen") {
            addText("-", scope);
        } else if (element == "txbxContent") {
            endParagraph(scope);
        } else if (element == "oMath" || element == "rt") {
            scope.isWorkedOut = true;
        } else if (element == "Fallback") {
            endParagraph(m_scopes[m_scopes.size() - 2]);
            scope.isFallback = true;
        } else if (element == "docPr" && attributes.isTrue("hidden")) {
            m_scopes[m_scopes.size() - 2].mark = Mark::Hidden;
            m_context.report("hidden.text",
                             m_place.saying("A picture or shape is hidden.", attributes.text("name")));
        } else if (element == "fldSimple" || element == "fldChar") {
            const QString field = std::exchange(m_field, {}) + own.text("instr");
            checkField(field);
            (element == "fldSimple" ? scope.isWorkedOut : m_isInWorkedOutField)
                = isWorkedOut(field) && own["fldCharType"] != "end";
        } else if (element == "footnoteReference" || element == "endnoteReference") {
            m_document.citedNotes.insert(toQString(element).chopped(9) + own.text("id"));
        } else if ((element == "footnote" || element == "endnote")
                   && !m_document.citedNotes.contains(toQString(element) + own.text("id"))) {
            scope.mark = Mark::Hidden;
        } else if (element == "comment") {
            m_commenter = own.text("author");
            m_hasLabelled = false;
        } else if (element == "textpath") { // A watermark.
            scope.isWorkedOut = true;
            addText(attributes.text("string"), scope);
        }
        if (!scope.isFallback)
            checkCropping(element, attributes, nextPlace(), m_context);
    }

    void addText(const QString& text, const Scope& scope)
    {
        m_paragraph.add(text, scope.vanishes && scope.mark != Mark::Deleted ? Mark::Hidden : scope.mark,
                        m_story.isDrawn && !scope.isWorkedOut && !m_isInWorkedOutField);
    }

    /// A link's words and a table of contents are drawn as they are stored. A page's number or a date is not.
    static bool isWorkedOut(const QString& field)
    {
        static const QRegularExpression keptAsItIs(R"(\A\s*(HYPERLINK|TOC|\z))",
                                                   QRegularExpression::CaseInsensitiveOption);
        return !field.contains(keptAsItIs);
    }

    void checkField(const QString& field)
    {
        const WordField kind = kindOfWordField(field);
        const Finding place = nextPlace();
        m_context.leaks.search(field.toStdString(), fixedAt(place));
        if (kind == WordField::Program)
            m_context.report("active.macro", place.saying("This field can start a program.", field));
        else if (kind == WordField::OtherFile)
            m_context.report("link.workbook", place.saying(kDrawsOnOthers, field));
        else if (kind == WordField::Link || kind == WordField::Picture)
            m_context.report(
                "link.external",
                place.saying(kind == WordField::Link ? kLinksOutside : kMayFetch, field.trimmed()));
    }

    Finding nextPlace() const
    {
        const QString paragraph = QString("paragraph %1").arg(m_paragraphs + 1);
        return {.where = *m_story.label ? QString(m_story.label).toLower() + ", " + paragraph : paragraph,
                .line = m_context.inspection.lineCount};
    }

    void endParagraph(const Scope& scope)
    {
        checkField(std::exchange(m_field, {}));
        const Finding place = nextPlace();
        m_isInWorkedOutField = false;
        StoredParagraph paragraph = std::exchange(m_paragraph, {});
        const QString hidden = paragraph.line.marked(Mark::Hidden);
        const QString deleted = paragraph.line.marked(Mark::Deleted);
        if (const auto author = std::exchange(m_changedBy, {}))
            m_context.report("hidden.tracked_change",
                             place.saying(kChangesWereTracked, deleted.isEmpty() ? *author : deleted));
        if (const auto author = std::exchange(m_commenter, {}))
            m_context.report("hidden.comment", place.saying(kHasComments, *author + ": " + hidden));

        const Line line = LineBuilder(paragraph.line).take(m_hasLabelled ? "" : m_story.label);
        // What is drawn is given twice: once more for older programs.
        if (paragraph.line.isBlank() || (scope.isFallback && m_shown.contains(qHash(line.text))))
            return;
        m_shown.insert(qHash(line.text));
        m_hasLabelled = true;
        ++m_paragraphs;
        if (m_story.isHidden)
            m_context.showAndSearch(line, place);
        else
            m_document.drawn.take(std::move(paragraph), line.label, place, m_story.mayHaveNoPage);
        if (const auto stepped = m_context.step("Checking its text", 0, 0); !stepped)
            halt = stepped.error();
    }

    const Story& m_story;
    WordDocument& m_document;
    std::vector<Scope> m_scopes;
    StoredParagraph m_paragraph;
    QString m_field;
    std::optional<QString> m_changedBy;
    std::optional<QString> m_commenter;
    QSet<size_t> m_shown;
    qint64 m_paragraphs = 0;
    bool m_hasLabelled = false;
    bool m_isInWorkedOutField = false;
};

} // namespace

Result<QStringList> readWordText(const Package& package, DrawnDocument& drawn, ReaderContext& context)
{
    WordDocument document{TRY(WordStyles::read(package.zip, package.partOf(package.mainPart, "styles"))),
                          drawn};
    QStringList read;
    for (const Story& story : kStories) {
        for (const Relationship& link : package.relationships) {
            const bool isAnotherMain = link.kind == "officeDocument" && link.target != package.mainPart;
            if (link.kind != story.kind || link.isExternal || isAnotherMain || read.contains(link.target))
                continue;
            read.append(link.target);
            WordVisitor visitor(context, link.target, story, document);
            TRY(readXml(package.zip, link.target, visitor));
        }
    }
    return read;
}

} // namespace countersign
