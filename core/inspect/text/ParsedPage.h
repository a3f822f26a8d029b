#pragma once

#include "base/Result.h"

#include <gumbo.h>

#include <memory>
#include <span>
#include <string>

namespace countersign {

/// The tree that a browser would build of a page. It refers to the page's text, which must outlive it.
using ParsedPage = std::shared_ptr<const GumboOutput>;

/// Fails for a page that is too large or too deep, so its tree can be walked by recursion.
Result<ParsedPage> parsePage(std::string_view html);

template <class T>
std::span<T*> itemsOf(const GumboVector& vector)
{
    return {reinterpret_cast<T**>(vector.data), vector.length};
}

inline bool isElementNode(const GumboNode& node)
{
    return node.type == GUMBO_NODE_ELEMENT || node.type == GUMBO_NODE_TEMPLATE;
}

/// Whether an element with this tag leaves the words on each side of it in one line of text.
bool staysWithinLine(std::string_view tag);

/// In lower case.
std::string tagOf(const GumboElement& element);

} // namespace countersign
