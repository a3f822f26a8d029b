#pragma once

#include "inspect/office/Zip.h"

#include <string_view>

namespace countersign {

/// An element's attributes. Here and in element names, namespace prefixes are dropped.
class XmlAttributes {
public:
    explicit XmlAttributes(const char** pairs)
        : m_pairs(pairs)
    {
    }

    std::string_view operator[](std::string_view name) const;
    QString text(std::string_view name) const;
    double number(std::string_view name, double fallback = 0) const;
    bool isTrue(std::string_view name) const;
    std::vector<std::string_view> values() const;

private:
    const char** m_pairs;
};

class XmlVisitor {
public:
    virtual ~XmlVisitor() = default;

    virtual void start(std::string_view element, const XmlAttributes& attributes) = 0;
    /// `text` is what stands directly inside the element.
    virtual void end(std::string_view /*element*/, std::string_view /*text*/) {}
    /// A comment or processing instruction.
    virtual void aside(std::string_view /*text*/) {}

    /// Set to end the reading: with Cancelled, as no error.
    std::optional<Error> halt;
};

/// Streams a member through expat. A document type is refused, and entities with it.
Result<> readXml(const Zip& zip, const QString& member, XmlVisitor& visitor);

/// For a part of which only the attributes matter.
Result<> forEachElement(const Zip& zip, const QString& member,
                        const std::function<void(std::string_view element, const XmlAttributes&)>& visit);

} // namespace countersign
