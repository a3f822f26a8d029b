#include "secrets/SecretParts.h"

#include <QRegularExpression>

#include <algorithm>

namespace countersign {

namespace {

constexpr qsizetype kMaxParts = 64;

/// Each group that one of these captures is a part, and is taken apart in its turn.
const std::vector<QRegularExpression>& wrappings()
{
    const auto anyCase = [](const char* pattern) {
        return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
    };
    static const std::vector<QRegularExpression> all{
        anyCase(R"(\A["'](.+)["']\z)"),
        // A scheme or a header's name, and then something other than the last word of a passphrase.
        anyCase(R"(\A(?:[a-z-]+:\s+)?(?:bearer|basic|token|api-?key|key|bot|oauth)\s+(\S+)\z)"),
        QRegularExpression(R"(\A[\w-]+:?\s+(?![A-Z]?[a-z]+\z)(\S+)\z)"),
        // ID:SECRET, and ID:SECRET:TOKEN.
        anyCase(R"(\A[^\s:="]*:(?!//)(\S.*)\z)"), anyCase(R"(\A[^\s:=]*:(?!//)([^\s:]+):\S+\z)"),
        // An API key that stands as a user's name, before a dummy password or none.
        anyCase(
            R"((?:\A|://)(?=[a-z_-]*\d)([\w-]{16,})(?::(?:\S{0,7}|x-oauth-basic|api_token)(?:@|\z)|@[^/]+/))"),
        anyCase(R"(://[^\s/:@]*:([^\s/]+)@)"),
        // A .netrc file.
        anyCase(R"re(\s(?:login|machine)\s+\S+\s+password\s+("[^"]+"|\S+))re"),
        // The last part of a webhook's address.
        anyCase(R"(\Ahttps?://[^\s?]+/(?=[a-z_-]*\d)([\w-]{16,})/?(?:\?|\z))"),
        // Named values, as in a query, a cookie, a connection string, JSON or an INI file.
        anyCase(
            R"re((?:pass(?:word|wd|phrase)?|pwd|secret|token|sig(?:nature)?|auth|sess(?:ion)?_?(?:id)?|sid)re"
            R"re(|(?:api|access|account|secret|private)[_-]?key)re"
            // Another kind of key, such as one to sort by, may be only a name.
            R"re(|key(?!["']?\s*[=:]\s*["']?(?-i:[a-z_.]+)(?:[\s"';&,]|\z))))re"
            R"re(["']?\s*[=:]\s*(?:"([^"]+)"|'([^']+)'|\{([^}"]+)\}|([^\s"';&,]+)))re"),
        // The lines of a PEM key.
        anyCase(R"((?m)^([a-z\d+/]{64,76})\r?$)")};
    return all;
}

/// The passwords, if the text is a PostgreSQL password file. Its other fields would pass for secrets too.
QStringList passwordsIn(const QString& text)
{
    static const QRegularExpression line(R"((?m)^[\w.*/-]+:(?:\d{1,5}|\*):[^\s:]+:[^\s:]+:([^\r\n]+))");
    static const QRegularExpression escape(R"(\\([:\\]))");
    QStringList passwords;
    for (const auto& match : line.globalMatch(text))
        passwords << match.captured(1) << match.captured(1).replace(escape, "\\1");
    return passwords;
}

/// USER:PASSWORD, if that is what the text is the base64 of.
QString loginIn(const QString& text)
{
    static const QRegularExpression login(R"(\A[!-~]*:[ -~]+\z)");
    const auto decoded
        = QByteArray::fromBase64Encoding(text.toLatin1(), QByteArray::AbortOnBase64DecodingErrors);
    return decoded ? login.match(QString::fromLatin1(*decoded)).captured() : QString();
}

} // namespace

QByteArrayList partsOfSecret(const QByteArray& secret)
{
    QByteArrayList parts{secret};
    const auto add = [&](const QByteArray& part) {
        if (part.size() >= kShortestSecretBytes && parts.size() < kMaxParts && !parts.contains(part))
            parts.append(part);
    };
    for (qsizetype next = 0; next < parts.size(); ++next) {
        const QString text = QString::fromLatin1(parts[next].trimmed()); // A character for each byte.
        add(text.toLatin1());
        add(loginIn(text).toLatin1());
        if (next > 0) // It may have come out of an address.
            add(QByteArray::fromPercentEncoding(text.toLatin1()));
        const QStringList passwords = passwordsIn(text);
        for (const QString& password : passwords)
            add(password.toLatin1());
        if (!passwords.isEmpty())
            continue;
        for (const QRegularExpression& wrapping : wrappings()) {
            for (const auto& match : wrapping.globalMatch(text)) {
                for (const QString& part : match.capturedTexts().sliced(1))
                    add(part.toLatin1());
            }
        }
    }
    return parts;
}

} // namespace countersign
