#include "inspect/text/KnownTags.h"

#include <bit>
#include <cstring>

namespace countersign {
namespace {

/// How many bytes at the front of `xml` are printable ASCII that stands for itself anywhere. It may stop
/// short near the end.
inline size_t plainXmlBytes(std::string_view xml)
{
    static_assert(std::endian::native == std::endian::little);
    using Lanes [[gnu::vector_size(16)]] = signed char;
    size_t at = 0;
    for (Lanes lanes; at + sizeof lanes <= xml.size(); at += sizeof lanes) {
        std::memcpy(&lanes, xml.data() + at, sizeof lanes);
        const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(
            (lanes < ' ') | (lanes == '<') | (lanes == '&') | (lanes == '"') | (lanes == '>'));
        if ((low | high) != 0)
            return at + (low != 0 ? std::countr_zero(low) : 64 + std::countr_zero(high)) / 8;
    }
    return at;
}

/// False unless it is sound, with no reference but to the five entities and no white space that XML changes.
bool unescapeXml(std::string_view written, bool isValue, std::string& text)
{
    static constexpr auto kEntities = std::to_array<std::pair<std::string_view, char>>(
        {{"&quot;", '"'}, {"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&apos;", '\''}});
    if (!QByteArrayView(written).isValidUtf8())
        return false;
    text.clear();
    while (!written.empty()) {
        const size_t plain = plainXmlBytes(written);
        text.append(written.substr(0, plain));
        written.remove_prefix(plain);
        if (written.empty())
            break;
        const auto byte = static_cast<unsigned char>(written.front());
        if (byte == '&') {
            const auto* entity = std::ranges::find_if(
                kEntities, [&](const auto& each) { return written.starts_with(each.first); });
            if (entity == kEntities.end())
                return false;
            text += entity->second;
            written.remove_prefix(entity->first.size());
            continue;
        }
        // U+FFFE and U+FFFF are no characters, and "]]>" belongs to a CDATA section.
        if (byte == '<' || (byte < ' ' && (isValue || (byte != '\n' && byte != '\t')))
            || written.starts_with("\xEF\xBF\xBE") || written.starts_with("\xEF\xBF\xBF")
            || (byte == '>' && text.ends_with("]]")))
            return false;
        text += written.front();
        written.remove_prefix(1);
    }
    return true;
}

/// Takes what stands before `close` off `xml`. It is written to `room` if it is not as it stands.
inline std::optional<std::string_view> takeXmlUpTo(char close, std::string_view& xml, std::string& room)
{
    size_t size = plainXmlBytes(xml);
    std::string_view text = xml.substr(0, size);
    if (size == xml.size() || xml[size] != close) {
        size = xml.find(close, size);
        if (size == std::string_view::npos || !unescapeXml(xml.substr(0, size), close == '"', room))
            return std::nullopt;
        text = room;
    }
    xml.remove_prefix(size);
    return text;
}

} // namespace

void KnownTags::learn(std::string_view written, std::string_view element,
                      std::span<const XmlAttribute> attributes)
{
    constexpr size_t kMaxTags = 200;
    constexpr size_t kMaxTagBytes = 4096;
    if (written.size() > kMaxTagBytes || attributes.size() > kMaxValues)
        return;

    // A piece has the quotes on either side of it.
    std::vector<std::string_view> pieces;
    for (size_t begin = 0; begin != std::string_view::npos;) {
        const size_t quote = written.find('"', begin + 1);
        const bool isLast = quote == std::string_view::npos;
        pieces.push_back(written.substr(begin, isLast ? quote : quote + 1 - begin));
        begin = isLast ? quote : written.find('"', quote + 1);
    }
    // Not one in UTF-16, or with single quotes. Nor one that declares a namespace, which is no attribute.
    const auto isOdd = [](std::string_view piece) {
        return piece.find_first_of(std::string_view("'\0", 2)) != std::string_view::npos;
    };
    if (std::ranges::any_of(pieces, isOdd) || pieces.size() != attributes.size() + 1)
        return;

    if (m_count == kMaxTags)
        forget();
    Piece* last = nullptr;
    for (const std::string_view bytes : pieces) {
        std::vector<Piece>& choices = last ? last->next : m_firstPieces;
        const auto known = std::ranges::find(choices, bytes, &Piece::bytes);
        // The newest comes first, since a document's opening tags do not come again.
        last
            = &*(known != choices.end() ? known : choices.insert(choices.begin(), Piece{std::string(bytes)}));
    }
    if (!last || last->tag)
        return;
    ++m_count;
    last->tag = std::make_unique<Tag>();
    Tag& tag = *last->tag;
    tag.element = element;
    tag.endTag.append("</").append(written.substr(1, written.find_first_of(" \t\r\n/>") - 1)).append(">");
    tag.isEmpty = written.ends_with("/>");
    tag.names.reserve(attributes.size());
    for (const XmlAttribute& attribute : attributes)
        tag.attributes.push_back({tag.names.emplace_back(attribute.name), {}, attribute.space});
}

void KnownTags::forget()
{
    m_firstPieces.clear();
    m_count = 0;
}

const KnownTags::Tag* KnownTags::takeTag(std::string_view& xml)
{
    std::string_view rest = xml;
    const auto isNext = [&](const Piece& piece) {
        const size_t size = piece.bytes.size();
        return size <= rest.size() && rest[size - 1] == piece.bytes.back() && rest.starts_with(piece.bytes);
    };
    const std::vector<Piece>* choices = &m_firstPieces;
    for (size_t values = 0;; ++values) {
        auto piece = choices->begin();
        while (piece != choices->end() && !isNext(*piece))
            ++piece;
        if (piece == choices->end())
            return nullptr;
        rest.remove_prefix(piece->bytes.size());
        if (Tag* tag = piece->tag.get()) {
            for (size_t index = 0; index < values; ++index)
                tag->attributes[index].value = m_values[index];
            xml = rest;
            return tag;
        }
        const auto value = takeXmlUpTo('"', rest, m_unescaped[values]);
        if (!value)
            return nullptr;
        m_values[values] = *value;
        choices = &piece->next;
    }
}

std::string_view KnownTags::takeText(std::string_view& xml)
{
    return takeXmlUpTo('<', xml, m_unescaped.front()).value_or(std::string_view());
}

} // namespace countersign
