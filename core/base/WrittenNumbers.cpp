#include "base/WrittenNumbers.h"

#include <QRegularExpression>
#include <QUuid>

#include <string_view>

namespace countersign {
namespace {

const QByteArray& markOfNumber()
{
    static const QByteArray mark = QUuid::createUuid().toRfc4122().toBase64(QByteArray::Base64UrlEncoding);
    return mark;
}

bool isJsonNumber(const QByteArray& text)
{
    static const QRegularExpression form(R"(\A-?(?:0|[1-9]\d*+)(?:\.\d++)?(?:[eE][+-]?\d++)?\z)");
    return QString::fromLatin1(text).contains(form);
}

bool survivesRewriting(std::string_view number)
{
    constexpr size_t kExactDigits = 15;
    return number.size() <= kExactDigits && number.find_first_of("eE") == std::string_view::npos
           && number != "-0"
           && (number.find('.') == std::string_view::npos
               || (!number.ends_with('0') && number.find("0.00") == std::string_view::npos));
}

} // namespace

QByteArray wrapNumbers(const QByteArray& json)
{
    const std::string_view all(json.constData(), json.size());
    QByteArray wrapped;
    size_t copied = 0;
    qsizetype depth = 0;
    for (size_t at = 0; at < all.size(); ++at) {
        const char first = all[at];
        if (first == '"') {
            for (++at; at < all.size() && all[at] != '"'; ++at)
                at += all[at] == '\\' ? 1 : 0;
        } else if (first == '{' || first == '[') {
            ++depth;
        } else if (first == '}' || first == ']') {
            --depth;
        } else if (first == '-' || (first >= '0' && first <= '9')) {
            const size_t end = std::min(all.find_first_not_of("0123456789.eE+-", at), all.size());
            const size_t next = all.find_first_not_of(" \t\r\n", end);
            const std::string_view number = all.substr(at, end - at);
            // As a string it would pass for a key, where a number cannot.
            if (depth > 1 && !survivesRewriting(number) && next < all.size() && all[next] != ':') {
                if (const QByteArray text = json.sliced(static_cast<qsizetype>(at), std::ssize(number));
                    isJsonNumber(text)) {
                    wrapped.append(all.data() + copied, static_cast<qsizetype>(at - copied));
                    wrapped += '"' + markOfNumber() + text + '"';
                    copied = end;
                }
            }
            at = end - 1;
        }
    }
    return copied == 0 ? json : wrapped.append(json.sliced(static_cast<qsizetype>(copied)));
}

QByteArray unwrapNumbers(const QByteArray& json)
{
    const QByteArray opening = '"' + markOfNumber();
    QByteArray plain;
    qsizetype copied = 0;
    for (qsizetype at = json.indexOf(opening); at >= 0; at = json.indexOf(opening, at + 1)) {
        const qsizetype begin = at + opening.size();
        const qsizetype end = json.indexOf('"', begin);
        if (const QByteArray number = json.mid(begin, end - begin);
            end > begin && at >= copied && isJsonNumber(number)) {
            plain.append(QByteArrayView(json).sliced(copied, at - copied)).append(number);
            copied = end + 1;
        }
    }
    return copied == 0 ? json : plain.append(json.sliced(copied));
}

bool isWrappedNumber(const QJsonValue& value)
{
    return value.toString().startsWith(QLatin1String(markOfNumber()));
}

} // namespace countersign
