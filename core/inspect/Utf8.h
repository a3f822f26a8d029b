#pragma once

#include <QString>

#include <algorithm>
#include <string_view>

/// The readers pass text about as views of UTF-8.

namespace countersign {

[[gnu::always_inline]] inline std::string_view trimmed(std::string_view text)
{
    const auto isSpace
        = [](unsigned char c) { return c <= ' ' && (c == ' ' || c == '\t' || c == '\n' || c == '\x1A'); };
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

inline bool isAmong(std::string_view name, std::initializer_list<std::string_view> names)
{
    return std::ranges::find(names, name) != names.end();
}

QString toQString(std::string_view utf8);

inline std::string_view viewOf(QByteArrayView bytes)
{
    return {bytes.data(), static_cast<size_t>(bytes.size())};
}

} // namespace countersign
