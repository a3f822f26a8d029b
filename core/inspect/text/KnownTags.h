#pragma once

#include "inspect/text/Xml.h"

#include <array>

namespace countersign {

/// The start tags that expat has parsed in a document of UTF-8. One that comes again, the same to the byte
/// but for its attributes' values, means the same, and need not be parsed. Nothing here knows what a name or
/// a namespace is, and nothing here refuses a document: whatever is not plain is left for expat.
class KnownTags {
public:
    struct Tag {
        std::string element;
        std::string endTag;
        bool isEmpty = false; ///< It ends its own element.
        std::vector<XmlAttribute> attributes;
        std::vector<std::string> names; ///< That the attributes view.
    };

    /// `element` and `attributes` are what expat made of `written`. It may forget the others, to make room.
    void learn(std::string_view written, std::string_view element, std::span<const XmlAttribute> attributes);
    void forget();
    bool isEmpty() const { return m_firstPieces.empty(); }

    /// Each takes what it gives off the front of `xml`, and otherwise gives nothing. That lasts until the
    /// next call.
    const Tag* takeTag(std::string_view& xml);
    /// Only text that runs up to a tag.
    std::string_view takeText(std::string_view& xml);

private:
    /// What stands before, between or after the values. Tags that begin alike share their first pieces.
    struct Piece {
        std::string bytes;
        std::vector<Piece> next;
        std::unique_ptr<Tag> tag; ///< That it completes.
    };
    static constexpr size_t kMaxValues = 24;

    std::vector<Piece> m_firstPieces;
    size_t m_count = 0;
    std::array<std::string_view, kMaxValues> m_values;
    std::array<std::string, kMaxValues> m_unescaped;
};

} // namespace countersign
