#include "inspect/text/ParsedPage.h"

#include "base/Limits.h"
#include "base/Units.h"
#include "inspect/Source.h"
#include "inspect/Utf8.h"

#include <re2/re2.h>

namespace countersign {

namespace {

constexpr qint64 kMaxPageSourceBytes = 128 * kMiB; // Its tree takes some twenty times that.
constexpr int kMaxPageDepth = 500;

Failure pageTooDeep()
{
    return pastLimit(QString("%1 elements one inside another").arg(kMaxPageDepth));
}

/// The parser's time grows with the square of the depth, so a page that is plainly too deep never reaches it.
Result<> checkDepthRoughly(std::string_view html)
{
    // The comparisons in a script are no tags, and nor is what a comment holds.
    static const RE2 tag(
        R"((?is)<!--.*?(?:-->|\z)|<script\b.*?(?:</script|\z)|<(/?)([a-z][^\s/>]*)[^<>]*?(/?)>)",
        RE2::Latin1);
    static const QByteArrayList needNoEnd = QByteArray("area base br col dd dt embed hr img input li link "
                                                       "meta option p param source td th tr track wbr "
                                                       "caption colgroup optgroup rp rt tbody tfoot thead")
                                                .split(' ');
    re2::StringPiece rest(html.data(), html.size());
    re2::StringPiece closes;
    re2::StringPiece name;
    re2::StringPiece isEmpty;
    for (int depth = 0; RE2::FindAndConsume(&rest, tag, &closes, &name, &isEmpty);) {
        if (!name.empty() && isEmpty.empty()
            && !needNoEnd.contains(QByteArray(name.data(), static_cast<qsizetype>(name.size())).toLower()))
            depth = std::max(0, depth + (closes.empty() ? 1 : -1));
        if (depth > 4 * kMaxPageDepth)
            return pageTooDeep();
    }
    return {};
}

bool isTooDeep(const GumboNode& node, int depth)
{
    return depth > kMaxPageDepth
           || std::ranges::any_of(itemsOf<GumboNode>(node.v.element.children), [=](const GumboNode* child) {
                  return isElementNode(*child) && isTooDeep(*child, depth + 1);
              });
}

} // namespace

Result<ParsedPage> parsePage(std::string_view html)
{
    if (std::ssize(html) > kMaxPageSourceBytes)
        return pastLimit(describeSize(kMaxPageSourceBytes) + " for a page");
    TRY(checkDepthRoughly(html));
    GumboOptions options = kGumboDefaultOptions;
    options.max_errors = 0;
    const ParsedPage page(gumbo_parse_with_options(&options, html.data(), html.size()),
                          [options](GumboOutput* tree) { gumbo_destroy_output(&options, tree); });
    return isTooDeep(*page->root, 0) ? pageTooDeep() : Result<ParsedPage>(page);
}

bool staysWithinLine(std::string_view tag)
{
    return isAmong(tag, {"a",      "abbr", "b",   "bdi",   "bdo",  "cite", "code", "del",   "em",
                         "font",   "i",    "ins", "kbd",   "mark", "q",    "s",    "small", "span",
                         "strong", "sub",  "sup", "tspan", "tt",   "u",    "wbr"});
}

std::string tagOf(const GumboElement& element)
{
    if (element.tag != GUMBO_TAG_UNKNOWN)
        return gumbo_normalized_tagname(element.tag);
    const std::string_view written(element.original_tag.data, element.original_tag.length);
    const std::string_view name = written.substr(std::min<size_t>(1, written.size()));
    return QByteArrayView(name.substr(0, name.find_first_of(" \t\n/>")))
        .toByteArray()
        .toLower()
        .toStdString();
}

} // namespace countersign
