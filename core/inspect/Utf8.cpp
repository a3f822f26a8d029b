#include "inspect/Utf8.h"

namespace countersign {

std::string_view trimmed(std::string_view text)
{
    const auto isSpace = [](char c) { return c == ' ' || c == '\t' || c == '\n' || c == '\x1A'; };
    while (!text.empty() && isSpace(text.front()))
        text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back()))
        text.remove_suffix(1);
    return text;
}

QString toQString(std::string_view utf8)
{
    // Qt drops a leading U+FEFF, which here is content that the reviewer should see.
    constexpr std::string_view kMark = "\xEF\xBB\xBF";
    QString text = QString::fromUtf8(QByteArrayView(utf8));
    return utf8.starts_with(kMark) ? text.prepend(QChar(QChar::ByteOrderMark)) : text;
}

} // namespace countersign
