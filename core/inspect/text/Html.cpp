#include "inspect/draw/Convert.h"
#include "inspect/draw/DrawnDocument.h"
#include "inspect/text/Comments.h"
#include "inspect/text/Markup.h"
#include "inspect/text/ParsedPage.h"
#include "inspect/text/PlainPage.h"
#include "inspect/text/TextReaders.h"
#include "inspect/text/WebPage.h"

#include <QRegularExpression>

#include <re2/re2.h>

namespace countersign {
namespace {

/// Walks a page as a browser would build it.
class PageCheck {
public:
    /// `offsetOf` says where some of the page's text stands in the source, which may be Markdown.
    using Find = std::function<size_t(size_t offsetInPage, std::string_view text)>;

    PageCheck(SourceText& source, ReaderContext& context, Find offsetOf)
        : m_source(source)
        , m_context(context)
        , m_offsetOf(std::move(offsetOf))
        , m_markup(context)
    {
    }

    Result<> run(std::string_view html)
    {
        const ParsedPage page = TRY(parsePage(html));
        const auto draw = [&]() -> Result<QByteArray> {
            return convertDocument(TRY(webPageOf(m_context.file, m_context.inspection.mediaType)).toUtf8(),
                                   kHtml);
        };
        m_drawn.emplace(m_context, showsAllItsText(*page->root) ? nullptr : std::function(draw));
        for (const GumboNode* node : itemsOf<GumboNode>(page->document->v.document.children))
            TRY(visit(*node, Showing::AsStored));
        endBlock();
        m_drawn->finish();
        return {};
    }

private:
    enum class Showing : std::uint8_t {
        AsStored,
        Otherwise, ///< As code, a title or a choice in a list.
        Never,
    };

    /// One text of a block.
    struct Run {
        const GumboText* text = nullptr;
        qsizetype start = 0;
        qsizetype end = 0;
        bool isNeverShown = false;
    };

    LeakCheck::Locate locator(const GumboSourcePosition& position, const GumboStringPiece& text) const
    {
        return [this, offset = position.offset, text] {
            return m_source.placeAt(m_offsetOf(offset, {text.data, text.length}));
        };
    }

    void markHidden(const GumboText& text)
    {
        const std::string_view written(text.original_text.data, text.original_text.length);
        if (const size_t offset = m_offsetOf(text.start_pos.offset, written); offset < m_source.text().size())
            m_source.markHidden(offset, std::min(offset + written.size(), m_source.text().size()));
    }

    Result<> visit(const GumboNode& node, Showing showing)
    {
        if (isElementNode(node))
            return visitElement(node.v.element, showing);
        const GumboText& text = node.v.text;
        const auto locate = locator(text.start_pos, text.original_text);
        const QString words = text.text;
        if (node.type != GUMBO_NODE_COMMENT) {
            m_expected += ' ';
            m_runs.push_back(
                {&text, m_expected.size(), m_expected.size() + words.size(), showing == Showing::Never});
            m_block += text.text;
            m_expected += showing == Showing::AsStored ? words : QString(words.size(), kNotDrawn);
            return node.parent->type == GUMBO_NODE_ELEMENT && node.parent->v.element.tag == GUMBO_TAG_STYLE
                       ? m_markup.checkCss(words, locate)
                       : Result<>();
        }
        if (hasWords(text.text)) {
            markHidden(text);
            m_context.findings.add(
                "hidden.comment",
                [&] { return locate().saying("A browser does not show this comment.", words.simplified()); },
                severityOfComment(words));
        }
        return {};
    }

    Result<> visitElement(const GumboElement& element, Showing showing)
    {

        const std::string tag = tagOf(element);
        const auto locate = locator(element.start_pos, element.original_tag);
        MarkupCheck::Attributes attributes;
        for (const GumboAttribute* attribute : itemsOf<GumboAttribute>(element.attributes))
            attributes.emplace_back(attribute->name, attribute->value);
        TRY(m_markup.checkElement(tag, attributes, locate));
        showing = gumbo_get_attribute(&element.attributes, "hidden")
                      ? Showing::Never
                      : std::max(showing, showingOf(toQString(tag)));
        noteAttributes(tag, attributes, locate);

        const bool isBlock = !staysWithinLine(tag);
        if (isBlock)
            endBlock();
        for (const GumboNode* child : itemsOf<GumboNode>(element.children))
            TRY(visit(*child, showing));
        if (isBlock)
            endBlock();
        return {};
    }

    /// The page is drawn without scripts, and so with some things that a reader's browser leaves out.
    static Showing showingOf(const QString& tag)
    {
        static const QStringList never{"template", "noscript", "noembed", "noframes", "canvas"};
        static const QStringList otherwise
            = QString("script style title select datalist textarea math rp audio video object iframe")
                  .split(' ');
        return never.contains(tag)       ? Showing::Never
               : otherwise.contains(tag) ? Showing::Otherwise
                                         : Showing::AsStored;
    }

    void noteAttributes(std::string_view tag, const MarkupCheck::Attributes& attributes,
                        const LeakCheck::Locate& locate) const
    {
        const auto attribute = [&](std::string_view name) {
            const auto found
                = std::ranges::find(attributes, name, &MarkupCheck::Attributes::value_type::first);
            return found == attributes.end() ? QString() : toQString(found->second);
        };
        const auto note = [&](const char* message, const QString& words) {
            m_context.inform("hidden.metadata", locate().saying(message, words));
        };
        if (tag == "meta" && !attribute("name").isEmpty() && attribute("name") != "viewport")
            note("The page's properties travel with it.", attribute("name") + ": " + attribute("content"));
        else if (tag == "input" && attribute("type").toLower() == "hidden" && !attribute("value").isEmpty())
            m_context.report("hidden.text",
                             locate().saying("This field is in the page, but a browser does not show it.",
                                             attribute("value")));
        for (const auto& [name, value] : attributes) {
            if ((name.starts_with("data-") || name == "alt" || name == "title" || name == "aria-label")
                && hasWords(value))
                note("An element carries these words, which the page does not show.", toQString(value));
        }
    }

    /// A value may be split across the elements of one line, or spelled in entities.
    void endBlock()
    {
        const std::string block = std::exchange(m_block, {});
        const QString expected = std::exchange(m_expected, {});
        const std::vector<Run> runs = std::exchange(m_runs, {});
        if (trimmed(block).empty())
            return;
        const auto placeOf
            = [&](const Run& run) { return locator(run.text->start_pos, run.text->original_text)(); };
        m_context.leaks.search(trimmed(block), [&] { return placeOf(runs.front()); });

        const DrawnDocument::Verdict verdict = m_drawn->judge(expected);
        for (const Run& run : runs) {
            if (!hasWords(run.text->text))
                continue;
            const auto isOfRun
                = [&](const Span& span) { return span.start < run.end && span.end() > run.start; };
            const bool isUnseen = run.isNeverShown || std::ranges::any_of(verdict.unseen, isOfRun);
            // What is hidden together is one finding.
            if (isUnseen && !m_followsUnseen) {
                Finding place = placeOf(run).saying(kNotLegible, QString(run.text->text).simplified());
                std::tie(place.page, place.box) = std::pair(verdict.page, verdict.box);
                m_context.report("hidden.text", place);
            }
            if (isUnseen)
                markHidden(*run.text);
            m_followsUnseen = isUnseen;
        }
    }

    SourceText& m_source;
    ReaderContext& m_context;
    Find m_offsetOf;
    MarkupCheck m_markup;
    std::optional<DrawnDocument> m_drawn;
    std::string m_block;
    QString m_expected;
    std::vector<Run> m_runs;
    bool m_followsUnseen = false;
};

/// A table's row may have more cells than its header, and those are dropped.
void findSurplusCells(SourceText& source, const std::string& html, ReaderContext& context)
{
    static const RE2 rule(R"([\s>]*\|?(\s*:?-+:?\s*\|)*\s*:?-+:?\s*\|?\s*)");
    static const RE2 cell(R"(((?:\\.|[^|\\])*)\|?)");
    const std::string_view text = source.text();
    std::optional<LetterIndex> shown;
    qsizetype columns = 0;
    for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
        end = std::min(text.find('\n', start), text.size());
        std::string_view row = trimmed(text.substr(start, end - start));
        const bool isRule
            = row.find('|') != std::string_view::npos && RE2::FullMatch({row.data(), row.size()}, rule);
        row.remove_prefix(std::min(row.find_first_not_of("> "), row.size()));
        row.remove_prefix(row.starts_with('|') ? 1 : 0);
        if (isRule || row.empty())
            columns = std::ranges::count(row, '|') + (row.empty() || row.ends_with('|') ? 0 : 1);
        re2::StringPiece rest(row.data(), row.size());
        for (qsizetype column = 0; column < columns; ++column)
            RE2::Consume(&rest, cell);
        const std::string_view surplus(rest.data(), rest.size());
        if (columns == 0 || !hasWords(surplus))
            continue;
        // A bar within code ends no cell here, so the page has the last word.
        if (!shown)
            shown.emplace().text = Letters::of(toQString(html)).text;
        const QStringList words = toQString(surplus).split(QRegularExpression(R"(\W+)"), Qt::SkipEmptyParts);
        if (std::ranges::all_of(
                words, [&](const QString& word) { return shown->find(Letters::of(word).text, 0) >= 0; }))
            continue;
        const size_t offset = surplus.data() - text.data();
        source.markHidden(offset, offset + surplus.size());
        context.report("hidden.text", source.placeAt(offset).saying(
                                          "This row has more cells than its table, so these are not shown.",
                                          toQString(trimmed(surplus))));
    }
}

/// A link's definition shows nothing unless it is used, which makes it Markdown's way of writing a comment.
void findUnusedDefinitions(SourceText& source, const std::string& html, ReaderContext& context)
{
    static const RE2 definition(R"((?m)^( {0,3}\[[^\]^][^\]]*\]:[ \t]*<?([^\s>]*)>?(.*))$)");
    const std::string_view text = source.text();
    re2::StringPiece rest(text.data(), text.size());
    re2::StringPiece whole;
    std::string target;
    std::string title;
    for (qint64 count = 0; RE2::FindAndConsume(&rest, definition, &whole, &target, &title); ++count) {
        const size_t offset = whole.data() - text.data();
        const std::string start = target.substr(0, target.find_first_of("&\"'\\<"));
        // Each look is a pass over the page, so past this many they are taken to be unused.
        constexpr qint64 kMaxLooks = 2000;
        const bool isUsed = count < kMaxLooks && start.size() > 1 && html.find(start) != std::string::npos;
        if (!isUsed && hasWords(target + title)) {
            source.markHidden(offset, offset + whole.size());
            // One that names an address is a link that was left over.
            const bool isAddress
                = title.empty()
                  && (target.find('/') != std::string::npos || target.find('.') != std::string::npos);
            context.findings.add(
                "hidden.comment",
                [&] {
                    return source.placeAt(offset).saying("Nothing shows this line, as no link uses it.",
                                                         toQString({whole.data(), whole.size()}));
                },
                isAddress ? Severity::Info : severityOfComment(toQString(target) + toQString(title)));
        }
    }
}

} // namespace

Result<> readHtml(SourceText& source, ReaderContext& context)
{
    return PageCheck(source, context, [](size_t offset, std::string_view) { return offset; })
        .run(source.text());
}

Result<> readMarkdown(SourceText& source, ReaderContext& context)
{
    const std::string_view text = source.text();
    const std::string html = TRY(htmlOfMarkdown(text)).toStdString();
    findUnusedDefinitions(source, html, context);
    findSurplusCells(source, html, context);

    // Raw HTML comes through as it was written. A link is known by its address.
    size_t reached = 0;
    int missesLeft = 500; // Each is a pass over the text. After them, only what comes soon is looked through.
    const auto find = [&](std::string_view written, size_t from) {
        const size_t end = missesLeft > 0 ? text.size() : from + written.size() + 4 * kKiB;
        const size_t found = text.substr(0, end).find(written, from);
        missesLeft -= found == std::string_view::npos && missesLeft > 0 ? 1 : 0;
        return found;
    };
    const auto offsetOf = [&](size_t, std::string_view written) {
        if (const size_t quote = written.find('"');
            quote != std::string_view::npos && find(written, reached) == std::string_view::npos)
            written = written.substr(quote + 1, written.find_first_of("\"&%", quote + 1) - quote - 1);
        const size_t found = std::min(find(written, reached), text.size());
        reached = found < text.size() ? found : reached;
        return found < text.size() ? found : find(written, 0);
    };
    return PageCheck(source, context, offsetOf).run(html);
}

} // namespace countersign
