#pragma once

#include "inspect/archive/Zip.h"

#include <span>
#include <string_view>

namespace countersign {

struct XmlAttribute {
    enum class Space : std::uint8_t { None, Own, Strange };

    std::string_view name;
    std::string_view value;
    Space space = Space::None;
};

/// An element's attributes. Here and in elements' names, namespaces are dropped.
class XmlAttributes {
public:
    explicit XmlAttributes(std::span<const XmlAttribute> listed)
        : m_listed(listed)
    {
    }

    /// Those in a namespace of the formats themselves, as Word and OpenDocument write theirs. An attribute
    /// in a stranger's namespace cannot stand in for one of these.
    XmlAttributes qualified() const
    {
        XmlAttributes others = *this;
        others.m_space = XmlAttribute::Space::Own;
        return others;
    }

    std::string_view operator[](std::string_view name) const
    {
        for (const XmlAttribute& attribute : m_listed) {
            if (attribute.space == m_space && attribute.name == name)
                return attribute.value;
        }
        return {};
    }
    QString text(std::string_view name) const;
    double number(std::string_view name, double fallback = 0) const;
    bool isTrue(std::string_view name) const;
    /// In any namespace.
    std::span<const XmlAttribute> all() const { return m_listed; }

private:
    std::span<const XmlAttribute> m_listed;
    XmlAttribute::Space m_space = XmlAttribute::Space::None;
};

class XmlVisitor {
public:
    virtual ~XmlVisitor() = default;

    virtual void start(std::string_view element, const XmlAttributes& attributes) = 0;
    /// `text` is what stands directly inside the element.
    virtual void end(std::string_view /*element*/, std::string_view /*text*/) {}
    /// Text as it comes, for elements that mix it with others.
    virtual void characters(std::string_view /*text*/) {}
    /// A comment or processing instruction.
    virtual void aside(std::string_view /*text*/) {}
    virtual void instruction(std::string_view /*target*/, std::string_view text) { aside(text); }

    /// Resolving them is slow, and only `qualified` needs it.
    virtual bool needsNamespaces() const { return true; }
    /// Whether the document is a few kinds of tag many times over, which `KnownTags` then spares expat.
    virtual bool isRepetitive() const { return false; }

    /// Set to end the reading: with Cancelled, as no error.
    std::optional<Error> halt;
    /// The bytes of the document that the current event is about.
    std::function<std::pair<qint64, qint64>()> extent;
};

/// Streams a document through expat. A document type is refused, and entities with it.
Result<> readXml(const ReaderContext::Unpack& unpack, XmlVisitor& visitor);
Result<> readXml(const Zip& zip, const QString& member, XmlVisitor& visitor);

/// The same for UTF-8 in memory, whose document type is allowed if it declares no entities.
Result<> readXml(const std::vector<QByteArrayView>& pieces, XmlVisitor& visitor);

/// For a part of which only the attributes matter.
Result<> forEachElement(const Zip& zip, const QString& member,
                        const std::function<void(std::string_view element, const XmlAttributes&)>& visit);

} // namespace countersign
