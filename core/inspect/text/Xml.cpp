#include "inspect/text/Xml.h"

#include "inspect/table/RecordReader.h"
#include "inspect/text/KnownTags.h"

#include <expat.h>

#include <charconv>

namespace countersign {
namespace {

constexpr size_t kMaxXmlDepth = 200;

std::pair<qint64, qint64> currentExtent(XML_Parser parser)
{
#if XML_MAJOR_VERSION * 100 + XML_MINOR_VERSION >= 209
    const qint64 begin = XML_GetCurrentByteIndex64(parser);
    return {begin, begin + static_cast<qint64>(XML_GetCurrentByteCount64(parser))};
#else
    const qint64 begin = XML_GetCurrentByteIndex(parser);
    return {begin, begin + XML_GetCurrentByteCount(parser)};
#endif
}

std::string_view localName(std::string_view name)
{
    return name.substr(name.rfind(':') + 1);
}

bool isInOwnNamespace(std::string_view name)
{
    return name.starts_with("http://schemas.openxmlformats.org/")
           || name.starts_with("http://purl.oclc.org/ooxml/")
           || name.starts_with("urn:oasis:names:tc:opendocument:") || name.starts_with("http://www.w3.org/");
}

XmlAttribute attributeOf(std::string_view written, std::string_view value)
{
    using enum XmlAttribute::Space;
    const std::string_view name = localName(written);
    return {name, value, name.size() == written.size() ? None : isInOwnNamespace(written) ? Own : Strange};
}

/// One document on its way through expat to a visitor.
class XmlReading {
public:
    enum class Doctype : std::uint8_t { Refused, WithoutSubset, Allowed };

    /// `encoding` overrides the document's own, if it is given.
    XmlReading(XmlVisitor& visitor, const char* encoding, Doctype doctype)
        : m_visitor(visitor)
        , m_parser(visitor.needsNamespaces() ? XML_ParserCreateNS(encoding, ':') : XML_ParserCreate(encoding),
                   XML_ParserFree)
        , m_doctype(doctype)
        // A subset can give attributes defaults, and change how their values are read.
        , m_learnsTags(visitor.isRepetitive() && doctype != Doctype::Allowed)
    {
        listen(m_parser.get());
        m_visitor.extent = [this] { return extent(); };
    }
    Q_DISABLE_COPY_MOVE(XmlReading)

    Result<> read(const ReaderContext::Unpack& unpack)
    {
        const auto unpacked = unpack([this](QByteArrayView chunk) { return take(viewOf(chunk)); });
        // The last chunk is gone, and since version 2.6 expat may have put off some of its tags until now.
        m_learnsTags = false;
        const auto outcome = unpacked && !m_visitor.halt ? parse({}, true) : unpacked;
        return !outcome && outcome.error().code == ErrorCode::Cancelled ? Result<>() : outcome;
    }

private:
    /// Runs a handler unless the reading has been halted, and stops the parser once it has.
    template <class Handle>
    static void step(void* self, Handle handle)
    {
        auto& reading = *static_cast<XmlReading*>(self);
        if (!reading.m_visitor.halt)
            handle(reading);
        if (reading.m_visitor.halt)
            XML_StopParser(reading.m_parser.get(), XML_FALSE);
    }

    void listen(XML_Parser parser)
    {
        XML_SetUserData(parser, this);
        XML_SetStartElementHandler(parser, [](void* self, const char* name, const char** pairs) {
            step(self, [&](XmlReading& r) { r.startParsed(localName(name), pairs); });
        });
        XML_SetEndElementHandler(parser, [](void* self, const char* name) {
            step(self, [&](XmlReading& r) {
                r.m_lastTagEnd = r.extent().second;
                r.end(localName(name));
            });
        });
        XML_SetCharacterDataHandler(parser, [](void* self, const char* characters, int length) {
            step(self, [&](XmlReading& r) { r.addText({characters, static_cast<size_t>(length)}); });
        });
        XML_SetCommentHandler(parser, [](void* self, const char* words) {
            step(self, [&](XmlReading& r) { r.m_visitor.aside(words); });
        });
        XML_SetProcessingInstructionHandler(parser, [](void* self, const char* target, const char* words) {
            step(self, [&](XmlReading& r) { r.m_visitor.instruction(target, words); });
        });
        XML_SetStartDoctypeDeclHandler(parser, [](void* self, const char*, const char*, const char*,
                                                  int hasSubset) {
            step(self, [&](XmlReading& r) {
                if (r.m_doctype < (hasSubset ? Doctype::Allowed : Doctype::WithoutSubset))
                    r.m_visitor.halt
                        = Error{ErrorCode::InputInvalid,
                                "Its XML has a document type of its own, which could change what it says."};
            });
        });
        // What a tag means depends on these, as well as on its bytes.
        XML_SetXmlDeclHandler(parser, [](void* self, const char*, const char* encoding, int) {
            if (encoding && qstricmp(encoding, "UTF-8") != 0)
                static_cast<XmlReading*>(self)->m_learnsTags = false;
        });
        XML_SetNamespaceDeclHandler(
            parser,
            [](void* self, const char*, const char*) { static_cast<XmlReading*>(self)->m_known.forget(); },
            [](void* self, const char*) { static_cast<XmlReading*>(self)->m_known.forget(); });
    }

    void start(std::string_view element, std::span<const XmlAttribute> attributes)
    {
        m_textStarts.push_back(m_text.size());
        m_visitor.start(element, XmlAttributes(attributes));
        if (m_textStarts.size() > kMaxXmlDepth)
            m_visitor.halt = Error{ErrorCode::LimitOutput, "Its XML is nested deeper than the limit."};
    }

    void end(std::string_view element)
    {
        m_visitor.end(element, std::string_view(m_text).substr(m_textStarts.back()));
        m_text.erase(m_textStarts.back());
        m_textStarts.pop_back();
    }

    void addText(std::string_view text)
    {
        m_visitor.characters(text);
        if (std::ssize(m_text.append(text)) > 64 * kMaxRecordBytes)
            m_visitor.halt = Error{ErrorCode::LimitOutput, "It has a longer run of text than the limit."};
    }

    void startParsed(std::string_view element, const char** pairs)
    {
        if (m_reopened > 0) {
            --m_reopened;
            return;
        }
        m_attributes.clear();
        for (const char** pair = pairs; *pair; pair += 2)
            m_attributes.push_back(attributeOf(pair[0], pair[1]));
        const auto [begin, tagEnd] = extent();
        m_lastTagEnd = tagEnd;
        if (m_learnsTags && begin >= m_chunkBegin)
            m_known.learn(m_chunk.substr(begin - m_chunkBegin, tagEnd - begin), element, m_attributes);
        start(element, m_attributes);
    }

    std::pair<qint64, qint64> extent() const
    {
        if (m_passed.data())
            return {offsetOf(m_passed), offsetOf(m_passed) + std::ssize(m_passed)};
        const auto [from, to] = currentExtent(m_parser.get());
        return {from + m_unparsedBytes, to + m_unparsedBytes};
    }

    qint64 offsetOf(std::string_view inChunk) const
    {
        return m_chunkBegin + (inChunk.data() - m_chunk.data());
    }

    Result<> parse(std::string_view bytes, bool isLast = false)
    {
        if (XML_Parse(m_parser.get(), bytes.data(), static_cast<int>(bytes.size()), isLast) == XML_STATUS_OK)
            return {};
        const char* cause = XML_ErrorString(XML_GetErrorCode(m_parser.get()));
        return m_visitor.halt ? Failure(*m_visitor.halt)
                              : damaged(QString("Its XML is not sound: %1.").arg(cause));
    }

    Result<> take(std::string_view chunk)
    {
        m_chunkBegin += std::ssize(std::exchange(m_chunk, chunk));
        for (std::string_view rest = chunk; !rest.empty();) {
            // Only just after a tag within the root is expat sure to hold no part of anything.
            if (m_lastTagEnd == offsetOf(rest) && !m_textStarts.empty()) {
                TRY(passKnown(rest));
                m_stride = 0;
            }
            // Expat is given a tag at a time. It reads an unfinished one from its start each time, so the
            // pieces grow.
            const size_t close = m_learnsTags ? rest.find('>', m_stride) : std::string_view::npos;
            const size_t size = close == std::string_view::npos ? rest.size() : close + 1;
            m_stride = std::min<size_t>(2 * m_stride + 8, kChunkBytes);
            TRY(parse(rest.substr(0, size)));
            rest.remove_prefix(size);
        }
        return {};
    }

    /// Takes off `rest` what expat need not see. Of that, only the elements that are left open bear on what
    /// follows, so it is told of those.
    Result<> passKnown(std::string_view& rest)
    {
        const size_t size = rest.size();
        while (!m_known.isEmpty() && !m_visitor.halt && rest.size() >= 2 && passOne(rest)) {
        }
        m_passed = {};
        if (m_visitor.halt)
            return Failure(*m_visitor.halt);
        std::string tags;
        for (const KnownTags::Tag* tag : m_open)
            tags.append("<").append(tag->endTag, 2);
        m_reopened = m_open.size();
        m_open.clear();
        m_unparsedBytes += static_cast<qint64>(size - rest.size()) - std::ssize(tags);
        return tags.empty() ? Result<>() : parse(tags);
    }

    bool passOne(std::string_view& rest)
    {
        const std::string_view whole = rest;
        if (rest[0] != '<') {
            const std::string_view text = m_known.takeText(rest);
            m_passed = whole.substr(0, whole.size() - rest.size());
            if (!text.empty())
                addText(text);
            return !text.empty();
        }
        if (rest[1] == '/') {
            if (m_open.empty() || !rest.starts_with(m_open.back()->endTag))
                return false;
            rest.remove_prefix(m_open.back()->endTag.size());
            m_passed = whole.substr(0, whole.size() - rest.size());
            end(m_open.back()->element);
            m_open.pop_back();
            return true;
        }
        const KnownTags::Tag* tag = m_known.takeTag(rest);
        if (!tag)
            return false;
        m_passed = whole.substr(0, whole.size() - rest.size());
        start(tag->element, tag->attributes);
        if (!tag->isEmpty) {
            m_open.push_back(tag);
        } else if (!m_visitor.halt) {
            m_passed = rest.substr(0, 0);
            end(tag->element);
        }
        return true;
    }

    XmlVisitor& m_visitor;
    std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> m_parser;
    Doctype m_doctype;
    std::string m_text; ///< Of every open element, outermost first.
    std::vector<size_t> m_textStarts;
    std::vector<XmlAttribute> m_attributes;

    bool m_learnsTags;
    KnownTags m_known;
    std::string_view m_chunk;
    qint64 m_chunkBegin = 0;
    qint64 m_lastTagEnd = -1; ///< Of those that expat has parsed.
    size_t m_stride = 0;
    std::string_view m_passed; ///< What the visitor is being told of, if that is not from expat.
    std::vector<const KnownTags::Tag*> m_open; ///< Elements that expat has not heard of.
    size_t m_reopened = 0; ///< Start tags that the visitor has had already.
    qint64 m_unparsedBytes = 0; ///< How far expat's place lags behind the document's.
};

} // namespace

QString XmlAttributes::text(std::string_view name) const
{
    return toQString((*this)[name]);
}

double XmlAttributes::number(std::string_view name, double fallback) const
{
    constexpr double kLargest = 1e9; // So that it can be used as an int.
    const std::string_view written = trimmed((*this)[name]);
    if (written.empty())
        return fallback;
    double value = fallback;
    std::from_chars(written.begin(), written.end(), value);
    return std::abs(value) <= kLargest ? value : fallback;
}

bool XmlAttributes::isTrue(std::string_view name) const
{
    const std::string_view written = trimmed((*this)[name]);
    return !written.empty() && written != "0" && written != "false" && written != "off";
}

Result<> readXml(const ReaderContext::Unpack& unpack, XmlVisitor& visitor)
{
    return XmlReading(visitor, nullptr, XmlReading::Doctype::Refused).read(unpack);
}

Result<> readXml(const Zip& zip, const QString& member, XmlVisitor& visitor)
{
    return readXml(zip.unpacker(member), visitor);
}

Result<> readXml(const std::vector<QByteArrayView>& pieces, XmlVisitor& visitor)
{
    using enum XmlReading::Doctype;
    const bool hasNoEntities = pieces.size() == 1 && !pieces.front().contains("<!ENTITY");
    return XmlReading(visitor, "UTF-8", hasNoEntities ? Allowed : WithoutSubset)
        .read([&](const ChunkSink& sink) -> Result<> {
            for (const QByteArrayView piece : pieces) {
                for (qsizetype at = 0; at < piece.size(); at += kChunkBytes)
                    TRY(sink(piece.sliced(at, std::min(kChunkBytes, piece.size() - at))));
            }
            return {};
        });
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
