#include "inspect/office/Xml.h"

#include "inspect/RecordReader.h"

#include <expat.h>

#include <charconv>

namespace countersign {
namespace {

constexpr size_t kMaxXmlDepth = 200;

std::string_view localName(std::string_view name)
{
    return name.substr(name.rfind(':') + 1);
}

struct XmlReading {
    XmlVisitor& visitor;
    XML_Parser parser;
    std::string text; ///< Of every open element, outermost first.
    std::vector<size_t> textStarts;

    /// Runs a handler unless the reading has been halted, and stops the parser once it has.
    template <class Handle>
    static void step(void* self, Handle handle)
    {
        auto& reading = *static_cast<XmlReading*>(self);
        if (!reading.visitor.halt)
            handle(reading);
        if (reading.visitor.halt)
            XML_StopParser(reading.parser, XML_FALSE);
    }

    void listen()
    {
        XML_SetUserData(parser, this);
        XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** attributes) {
            step(self, [&](XmlReading& r) {
                r.textStarts.push_back(r.text.size());
                r.visitor.start(localName(name), XmlAttributes(attributes));
                if (r.textStarts.size() > kMaxXmlDepth)
                    r.visitor.halt
                        = Error{ErrorCode::LimitOutput, "Its XML is nested deeper than the limit."};
            });
        });
        XML_SetEndElementHandler(parser, [](void* self, const char* name) {
            step(self, [&](XmlReading& r) {
                r.visitor.end(localName(name), std::string_view(r.text).substr(r.textStarts.back()));
                r.text.resize(r.textStarts.back());
                r.textStarts.pop_back();
            });
        });
        XML_SetCharacterDataHandler(parser, [](void* self, const char* characters, int length) {
            step(self, [&](XmlReading& r) {
                if (std::ssize(r.text.append(characters, length)) > 64 * kMaxRecordBytes)
                    r.visitor.halt
                        = Error{ErrorCode::LimitOutput, "It has a longer run of text than the limit."};
            });
        });
        XML_SetCommentHandler(parser, [](void* self, const char* words) {
            step(self, [&](XmlReading& r) { r.visitor.aside(words); });
        });
        XML_SetProcessingInstructionHandler(parser, [](void* self, const char*, const char* words) {
            step(self, [&](XmlReading& r) { r.visitor.aside(words); });
        });
        XML_SetStartDoctypeDeclHandler(parser, [](void* self, const char*, const char*, const char*, int) {
            step(self, [](XmlReading& r) {
                r.visitor.halt = Error{ErrorCode::InputInvalid,
                                       "Its XML declares a document type, which Office files never do."};
            });
        });
    }
};

} // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const
{
    for (const char** pair = m_pairs; *pair; pair += 2) {
        if (name == *pair)
            return pair[1];
    }
    // Only a relationship's id is written with a prefix.
    for (const char** pair = m_pairs; name == "id" && *pair; pair += 2) {
        if (localName(*pair) == name)
            return pair[1];
    }
    return {};
}

QString XmlAttributes::text(std::string_view name) const
{
    return toQString((*this)[name]);
}

double XmlAttributes::number(std::string_view name, double fallback) const
{
    constexpr double kLargest = 1e9; // So that it can be used as an int.
    const std::string_view written = trimmed((*this)[name]);
    double value = fallback;
    std::from_chars(written.begin(), written.end(), value);
    return std::abs(value) <= kLargest ? value : fallback;
}

bool XmlAttributes::isTrue(std::string_view name) const
{
    const std::string_view written = trimmed((*this)[name]);
    return !written.empty() && written != "0" && written != "false";
}

std::vector<std::string_view> XmlAttributes::values() const
{
    std::vector<std::string_view> all;
    for (const char** pair = m_pairs; *pair; pair += 2) {
        if (!std::string_view(*pair).starts_with("xmlns"))
            all.emplace_back(pair[1]);
    }
    return all;
}

Result<> readXml(const Zip& zip, const QString& member, XmlVisitor& visitor)
{
    const std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser(XML_ParserCreate(nullptr),
                                                                         XML_ParserFree);
    XmlReading reading{visitor, parser.get()};
    reading.listen();
    const auto parse = [&](QByteArrayView bytes) -> Result<> {
        if (XML_Parse(parser.get(), bytes.data(), static_cast<int>(bytes.size()), bytes.isEmpty())
            == XML_STATUS_OK)
            return {};
        return Failure(visitor.halt.value_or(
            Error{ErrorCode::InputInvalid, QString("A part of it is not sound XML: %1.")
                                               .arg(XML_ErrorString(XML_GetErrorCode(parser.get())))}));
    };
    TRY(zip.read(member, parse));
    return visitor.halt ? Result<>() : parse({});
}

Result<> forEachElement(const Zip& zip, const QString& member,
                        const std::function<void(std::string_view, const XmlAttributes&)>& visit)
{
    struct : XmlVisitor {
        std::function<void(std::string_view, const XmlAttributes&)> visit;
        void start(std::string_view element, const XmlAttributes& attributes) override
        {
            visit(element, attributes);
        }
    } visitor;
    visitor.visit = visit;
    return readXml(zip, member, visitor);
}

} // namespace countersign
