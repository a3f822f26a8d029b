#include "inspect/sources/PageTree.h"

#include "inspect/ByteSet.h"
#include "inspect/Utf8.h"
#include "inspect/text/Css.h"
#include "inspect/text/ParsedPage.h"

#include <re2/re2.h>

#include <charconv>

namespace countersign {

namespace {

constexpr int kWidestSpan = 100;
constexpr int kTallestSpan = 65'534;

bool isOneOf(std::string_view tag, std::string_view tags)
{
    for (size_t at = 0; (at = tags.find(tag, at + 1)) != std::string_view::npos;) {
        if (tags[at - 1] == ' ' && tags[at + tag.size()] == ' ')
            return true;
    }
    return false;
}

std::string_view attributeOf(const GumboElement& element, const char* name)
{
    const GumboAttribute* found = gumbo_get_attribute(&element.attributes, name);
    return found ? found->value : "";
}

/// As HTML reads a count: the digits that it begins with.
int spanOf(const GumboElement& cell, const char* name)
{
    const std::string_view written = trimmed(attributeOf(cell, name));
    int span = 1;
    std::from_chars(written.begin(), written.end(), span);
    return span;
}

bool linksStyleSheet(const GumboElement& element)
{
    const QStringList kinds = toQString(attributeOf(element, "rel")).toLower().simplified().split(' ');
    return kinds.contains("stylesheet") && !kinds.contains("alternate");
}

class PageReader {
public:
    explicit PageReader(const TableWish& wish)
        : m_wish(wish)
    {
    }

    PageTree read(const GumboElement& root)
    {
        gatherUnseen(root);
        visit(root, -1);
        return std::move(m_page);
    }

private:
    /// Styles, and data that is not shown.
    void gatherUnseen(const GumboElement& element)
    {
        if (element.tag == GUMBO_TAG_LINK && linksStyleSheet(element) && m_wish.styleSheetAt
            && attributeOf(element, "media") != "print")
            addStyles(m_wish.styleSheetAt(toQString(attributeOf(element, "href"))));
        for (const GumboNode* child : itemsOf<GumboNode>(element.children)) {
            if (isElementNode(*child))
                gatherUnseen(child->v.element);
            else if (element.tag == GUMBO_TAG_STYLE && attributeOf(element, "media") != "print")
                addStyles(child->v.text.text);
            else if (element.tag == GUMBO_TAG_SCRIPT && attributeOf(element, "type").ends_with("json"))
                m_page.embeddedJson.emplace_back(child->v.text.text);
        }
    }

    void addStyles(const QString& css)
    {
        m_styles.add(forWideScreens(css));
        m_hasStyles = true;
    }

    bool isGone(const GumboElement& element, const std::string& tag) const
    {
        static const RE2 struck(
            R"((?i)(^|[\s_-])(line-through|strike|strike-?through|struck|crossed(-out)?|sr-only|visually-hidden)($|[\s_-]))");
        const std::string_view classes = attributeOf(element, "class");
        if (isOneOf(tag,
                    " head script style template noscript s del strike select option textarea svg datalist ")
            || gumbo_get_attribute(&element.attributes, "hidden")
            || (tag == "dialog" && !gumbo_get_attribute(&element.attributes, "open"))
            || RE2::PartialMatch({classes.data(), classes.size()}, struck))
            return true;
        const std::string_view own = attributeOf(element, "style");
        if (!m_hasStyles && own.empty())
            return false;
        const Declarations style = m_styles.styleOf(toQString(tag), toQString(attributeOf(element, "id")),
                                                    toQString(classes), toQString(own), &m_above);
        return conceals(style) || style.value("text-decoration").contains("line-through")
               || style.value("text-decoration-line").contains("line-through");
    }

    void visit(const GumboElement& source, int parent)
    {
        const std::string tag = tagOf(source);
        // A cell that is gone still has its place, or the next would slide under its heading.
        const bool isEmpty = parent >= 0 && isGone(source, tag);
        if (isEmpty && tag != "td" && tag != "th")
            return;

        const bool isInline = isOneOf(
            tag,
            " a abbr b bdi bdo big data em font i ins label mark nobr small span strong sub sup time u wbr ");
        m_isGlued = m_isGlued && isInline;
        m_isOnLine = m_isOnLine && isInline;
        const int self = open(source, tag, parent);
        const qsizetype above = m_above.size();
        if (m_hasStyles)
            m_above += StyleSheet::namesOf(toQString(tag), toQString(attributeOf(source, "id")),
                                           toQString(attributeOf(source, "class")));
        for (const GumboNode* child :
             isEmpty ? std::span<GumboNode*>() : itemsOf<GumboNode>(source.children)) {
            if (isElementNode(*child))
                visit(child->v.element, self);
            else if (child->type != GUMBO_NODE_COMMENT)
                addText(child->v.text.text, self);
        }
        m_above.resize(above);
        m_page.elements[self].endRun = m_page.runs.size();
        m_isGlued = m_isGlued && isInline;
        m_isOnLine = m_isOnLine && isInline;
    }

    int open(const GumboElement& source, std::string tag, int parent)
    {
        static const QHash<QString, std::string> roles{
            {"table", "table"}, {"grid", "table"},   {"row", "tr"},         {"cell", "td"},
            {"gridcell", "td"}, {"rowheader", "td"}, {"columnheader", "th"}};
        if (const std::string_view role = attributeOf(source, "role"); !role.empty())
            tag = roles.value(toQString(role), tag);
        const int rows = spanOf(source, "rowspan"); // With 0, it spans the rest of its group.
        const int self = static_cast<int>(m_page.elements.size());
        const int outer = parent < 0 ? -1 : m_page.elements[parent].path;
        std::string words(attributeOf(source, "itemprop"));
        words.append(" ").append(attributeOf(source, "class")).append(" ").append(attributeOf(source, "id"));
        m_page.elements.push_back({.parent = parent,
                                   .tag = tag,
                                   .words = std::string(trimmed(words)),
                                   .path = m_paths.try_emplace({outer, tag}, m_paths.size()).first->second,
                                   .columnSpan = std::clamp(spanOf(source, "colspan"), 1, kWidestSpan),
                                   .rowSpan = rows == 0 ? kTallestSpan : std::clamp(rows, 1, kTallestSpan),
                                   .firstRun = m_page.runs.size()});
        if (parent >= 0)
            m_page.elements[parent].children.push_back(self);

        for (const GumboAttribute* attribute : itemsOf<GumboAttribute>(source.attributes)) {
            const std::string_view name = attribute->name;
            const std::string_view label = name == "content"           ? attributeOf(source, "itemprop")
                                           : name.starts_with("data-") ? name
                                                                       : "";
            if (!label.empty() && m_wish.isKey(attribute->value)
                && namesIdentifier(label.substr(name == "content" ? 0 : 5))) {
                m_page.runs.push_back({self, attribute->value, true});
                m_isGlued = m_isOnLine = false;
            }
        }
        return self;
    }

    void addText(std::string_view text, int owner)
    {
        const bool keepsLines = m_page.elements[owner].tag == "pre" || m_page.elements[owner].tag == "code";
        for (size_t end = 0; keepsLines && (end = text.find('\n')) != std::string_view::npos;
             text.remove_prefix(end + 1)) {
            addPiece(text.substr(0, end), owner);
            m_isGlued = m_isOnLine = false;
        }
        addPiece(text, owner);
    }

    void addPiece(std::string_view raw, int owner)
    {
        static constexpr ByteSet kSpaces(" \t\n\r\f");
        std::string text;
        for (const char c : raw) {
            if (!kSpaces.has(c))
                text += c;
            else if (!text.empty() && text.back() != ' ')
                text += ' ';
        }
        text.resize(trimmed(text).size());
        m_isGlued = m_isGlued && !raw.empty() && !kSpaces.has(raw.front());
        if (text.empty() || text == "\u00A0") {
            m_isGlued = m_isGlued && raw.empty();
            return;
        }
        if (!m_isOnLine || !joinToLast(text, owner))
            m_page.runs.push_back({.owner = owner, .text = text, .continuesLine = m_isOnLine});
        m_isOnLine = true;
        m_isGlued = !kSpaces.has(raw.back());
    }

    /// Whether it belongs to the run before it, as the parts of one amount or one word do.
    bool joinToLast(const std::string& text, int owner)
    {
        static const RE2 centsClass("(?i)cents?|fraction|decimals?|minor|pence");
        static const RE2 endsInWhole(R"((?:^|[^\d.,])\d{1,3}(?:(?:[., ]\d{3})*|\d*)([.,]?)$)");
        PageTree::Run& last = m_page.runs.back();
        const PageTree::Element& element = m_page.elements[owner];
        const bool isRaised
            = element.tag == "sup" || (element.parent >= 0 && m_page.elements[element.parent].tag == "sup");
        const bool followsAmount = kDigitBytes.has(last.text.back()) || WrittenAmount::read(last.text);

        std::string mark;
        if (text.size() == 2 && kDigitBytes.hasAllOf(text) && RE2::PartialMatch(last.text, endsInWhole, &mark)
            && (isRaised || !mark.empty() || RE2::PartialMatch(element.words, centsClass))) {
            last.text += (!mark.empty() ? "" : last.text.find('.') == std::string::npos ? "." : ",") + text;
        } else if (Currency::of(last.text).isStated() && kDigitBytes.has(text.front())) {
            last.text += text;
            last.owner = owner;
            m_page.elements[owner].firstRun = std::min(element.firstRun, m_page.runs.size() - 1);
        } else if (followsAmount && Currency::of(text).isStated() && !Currency::within(last.text).isStated()
                   && !isLeadingSign(text)) {
            last.text += ' ' + text;
        } else if (const bool endsAmount
                   = followsAmount && m_isGlued && (text.front() == '.' || text.front() == ',');
                   !endsAmount && isRaised && followsAmount && !Currency::of(text).isStated()) {
            // A footnote's mark.
        } else if (endsAmount
                   || (m_isGlued
                       && (isWithinWord(owner, last.owner) || isWithinWord(last.owner, owner)
                           || owner == last.owner)
                       && (!kDigitBytes.has(text.front()) || !WrittenAmount::read(last.text)
                           || element.tag == "mark" || owner == last.owner))) {
            last.text += text;
        } else {
            return false;
        }
        return true;
    }

    /// These stand before their amounts, so one after a number belongs to the next.
    static bool isLeadingSign(std::string_view sign)
    {
        return sign.ends_with('$') || sign == "£" || sign == "¥";
    }

    bool isWithinWord(int inner, int outer) const
    {
        return m_page.elements[inner].parent == outer
               && isOneOf(m_page.elements[inner].tag, " b em i mark strong sub sup u ");
    }

    const TableWish& m_wish;
    PageTree m_page;
    StyleSheet m_styles;
    bool m_hasStyles = false;
    QStringList m_above; ///< The tags, classes and ids of the elements that are open.
    std::map<std::pair<int, std::string>, int> m_paths;
    bool m_isOnLine = false; ///< No line has ended since the last run.
    bool m_isGlued = false; ///< Nor has there been a space.
};

} // namespace

Result<PageTree> PageTree::read(std::string_view html, const TableWish& wish)
{
    const ParsedPage parsed = TRY(parsePage(html));
    return PageReader(wish).read(parsed->root->v.element);
}

bool PageTree::isWithin(size_t run, std::string_view tags) const
{
    const Element& owner = elements[runs[run].owner];
    return isOneOf(owner.tag, tags) || (owner.parent >= 0 && isOneOf(elements[owner.parent].tag, tags));
}

std::string PageTree::textOf(const Element& element) const
{
    std::string text;
    for (const Run& run : std::span(runs).subspan(element.firstRun, element.endRun - element.firstRun)) {
        if (run.isAttribute)
            continue;
        if (!text.empty())
            text += kDigitBytes.has(text.back()) || kDigitBytes.has(run.text.front()) ? '\n' : ' ';
        text += run.text;
    }
    return text;
}

} // namespace countersign
