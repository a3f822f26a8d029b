#include "secrets/Unescaped.h"

#include <QStringEncoder>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string_view>

namespace countersign {
namespace {

constexpr std::string_view kEscapeLeads = "\\&%";

/// What follows an escape's first character.
struct EscapeTail {
    char32_t value = 0;
    size_t length = 0;
    bool isByte = false; ///< And not a character.
};

std::optional<EscapeTail> digitsAt(std::string_view text, size_t from, size_t count, int base = 16)
{
    if (from > text.size() || count > text.size() - from)
        return std::nullopt;
    const std::string_view digits = text.substr(from, count);
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value, base);
    if (error != std::errc() || end != digits.end() || value > QChar::LastValidCodePoint)
        return std::nullopt;
    return EscapeTail{value, from + count};
}

std::optional<EscapeTail> tailOfBackslash(std::string_view text)
{
    if (text.starts_with('x'))
        return digitsAt(text, 1, 2);
    const auto first = text.starts_with('u') ? digitsAt(text, 1, 4) : std::nullopt;
    if (!first || !QChar::isHighSurrogate(first->value))
        return first;
    const size_t next = text.find_first_not_of('\\', first->length);
    const auto second = next < text.size() && text[next] == 'u' ? digitsAt(text, next + 1, 4) : std::nullopt;
    if (!second || !QChar::isLowSurrogate(second->value))
        return first;
    return EscapeTail{
        QChar::surrogateToUcs4(static_cast<char16_t>(first->value), static_cast<char16_t>(second->value)),
        second->length};
}

std::optional<EscapeTail> tailOfAmpersand(std::string_view text)
{
    constexpr size_t kLongestName = 10;
    static constexpr auto kNamed = std::to_array<std::pair<std::string_view, char32_t>>(
        {{"amp", '&'},    {"lt", '<'},     {"gt", '>'},     {"quot", '"'},   {"apos", '\''}, {"sol", '/'},
         {"bsol", '\\'},  {"plus", '+'},   {"equals", '='}, {"grave", '`'},  {"num", '#'},   {"dollar", '$'},
         {"percnt", '%'}, {"excl", '!'},   {"quest", '?'},  {"commat", '@'}, {"colon", ':'}, {"semi", ';'},
         {"comma", ','},  {"period", '.'}, {"lowbar", '_'}, {"ast", '*'},    {"lpar", '('},  {"rpar", ')'}});
    const size_t end = text.substr(0, kLongestName).find(';');
    if (end == std::string_view::npos)
        return std::nullopt;
    const std::string_view name = text.substr(0, end);
    if (name.starts_with('#')) {
        const auto number = name.starts_with("#x") || name.starts_with("#X") ? digitsAt(name, 2, end - 2)
                                                                             : digitsAt(name, 1, end - 1, 10);
        return number ? std::optional(EscapeTail{number->value, end + 1}) : std::nullopt;
    }
    for (const auto& [known, value] : kNamed) {
        if (known.front() == text.front() && known == name)
            return EscapeTail{value, end + 1};
    }
    return std::nullopt;
}

std::optional<EscapeTail> tailAfter(char32_t lead, std::string_view text)
{
    if (lead == '\\')
        return text.starts_with('\\') ? EscapeTail{'\\', 1} : tailOfBackslash(text);
    if (lead == '&')
        return tailOfAmpersand(text);
    const auto byte = lead == '%' ? digitsAt(text, 0, 2) : std::nullopt;
    return byte ? std::optional(EscapeTail{byte->value, byte->length, true}) : std::nullopt;
}

/// What one escape stands for may begin another, as in `&amp;lt;`.
EscapeTail escapeOpening(std::string_view text)
{
    EscapeTail whole{static_cast<char32_t>(text.front()), 1};
    while (const auto tail = tailAfter(whole.value, text.substr(whole.length)))
        whole = {tail->value, whole.length + tail->length, tail->isByte};
    return whole;
}

/// The first backslash from `at` on that escapes no quote, line end or tab.
size_t nextUncommonBackslash(std::string_view text, size_t at)
{
    while ((at = text.find('\\', at)) != std::string_view::npos) {
        const size_t end = text.find_first_not_of('\\', at);
        const char escaped = end < text.size() ? text[end] : '\0';
        if (escaped != '"' && escaped != 'n' && escaped != 'r' && escaped != 't')
            break;
        at = end;
    }
    return at;
}

} // namespace

Unescaped::Unescaped(const QByteArray& written, QuotesAndLines common)
{
    const std::string_view all(written.constData(), written.size());
    const auto find = [&](char lead, size_t from) {
        return lead == '\\' && common == QuotesAndLines::Left ? nextUncommonBackslash(all, from)
                                                              : all.find(lead, from);
    };
    std::array<size_t, kEscapeLeads.size()> next{};
    std::ranges::transform(kEscapeLeads, next.begin(), [&](char lead) { return find(lead, 0); });
    size_t copied = 0;
    char* filled = nullptr;
    QStringEncoder toUtf8(QStringConverter::Utf8, QStringConverter::Flag::Stateless);
    for (size_t at = std::ranges::min(next); at < all.size(); at = std::ranges::min(next)) {
        const EscapeTail escape = escapeOpening(all.substr(at));
        const size_t end = at + escape.length;
        for (size_t lead = 0; lead < next.size(); ++lead) {
            if (next[lead] < end)
                next[lead] = find(kEscapeLeads[lead], end);
        }
        if (escape.length == 1 && escape.value != '\\')
            continue;
        if (!filled) {
            m_text.resize(written.size()); // No escape is shorter than what it stands for.
            filled = m_text.data();
        }
        filled = std::copy(all.data() + copied, all.data() + at, filled);
        const qsizetype begin = filled - m_text.constData();
        if (escape.value >= 0x80 && !escape.isByte)
            filled = toUtf8.appendToBuffer(filled, QChar::fromUcs4(escape.value));
        else if (escape.value != '\\')
            *filled++ = static_cast<char>(escape.value);
        m_escapes.push_back({begin, filled - m_text.constData(), static_cast<qsizetype>(end)});
        copied = end;
    }
    if (filled)
        m_text.truncate(std::copy(all.data() + copied, all.data() + all.size(), filled) - m_text.constData());
    else
        m_text = written;
}

qsizetype Unescaped::writtenLengthOf(qsizetype count) const
{
    const auto after = std::ranges::lower_bound(m_escapes, count, {}, &Escape::begin);
    if (after == m_escapes.begin())
        return count;
    const Escape& last = *std::prev(after);
    return last.writtenEnd + std::max<qsizetype>(count - last.end, 0);
}

} // namespace countersign
