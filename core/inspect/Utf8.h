#pragma once

#include <QString>

#include <string_view>

/// The readers pass text about as views of UTF-8.

namespace countersign {

std::string_view trimmed(std::string_view text);
QString toQString(std::string_view utf8);

inline std::string_view viewOf(QByteArrayView bytes)
{
    return {bytes.data(), static_cast<size_t>(bytes.size())};
}

} // namespace countersign
