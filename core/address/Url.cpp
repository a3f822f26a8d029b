#include "address/Url.h"

#include <QRegularExpression>
#include <QUrl>
#include <QtEndian>

#include <arpa/inet.h>

namespace countersign {

namespace {

Failure badUrl(const QString& why)
{
    return fail(ErrorCode::Usage, QString("This is not a usable address: %1.").arg(why));
}

quint16 usualPort(const QString& scheme)
{
    return scheme == "https" ? 443 : 80;
}

bool isDottedQuad(const QString& host)
{
    in_addr ignored{};
    return ::inet_pton(AF_INET, host.toLatin1().constData(), &ignored) == 1;
}

/// inet_ntop would write some with an IPv4 address at the end.
Result<QString> canonicalIpv6(const QString& written)
{
    std::array<quint16, 8> pieces{};
    if (::inet_pton(AF_INET6, written.toUtf8().constData(), pieces.data()) != 1)
        return badUrl("its IPv6 address is malformed, or has a zone");
    QString text = ":";
    for (const quint16 piece : pieces)
        text += QString::number(qFromBigEndian(piece), 16) + ':';
    for (qsizetype zeros = pieces.size(); zeros > 1; --zeros) {
        const QString run = QString(":0").repeated(zeros) + ':';
        if (const qsizetype at = text.indexOf(run); at >= 0) {
            text.replace(at, run.size(), "::");
            break;
        }
    }
    static const QRegularExpression padding(R"(\A:(?!:)|(?<!:):\z)");
    return '[' + text.remove(padding) + ']';
}

Result<QString> canonicalHost(const QString& written)
{
    if (written.startsWith('['))
        return canonicalIpv6(written.sliced(1, written.size() - 2));
    const bool isAscii = std::ranges::all_of(written, [](QChar c) { return c.unicode() < 0x80; });
    QString host = isAscii && !written.contains("xn--", Qt::CaseInsensitive)
                       ? written.toLower()
                       : QString::fromLatin1(QUrl::toAce(written));
    if (host.endsWith('.'))
        host.chop(1);
    constexpr qsizetype kMaxHostChars = 253;
    static const QRegularExpression name(R"(\A[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*\z)");
    static const QRegularExpression endsInNumber(R"((\A|\.)([0-9]+|0x[0-9a-f]*)\z)");
    if (host.size() > kMaxHostChars || !name.match(host).hasMatch())
        return badUrl("its host is not a name or an IP address");
    if (endsInNumber.match(host).hasMatch() && !(isAscii && isDottedQuad(host)))
        return badUrl("an IPv4 address must be four plain decimal numbers");
    return host;
}

QString escaped(const QString& text, QByteArrayView unsafe)
{
    QByteArray out;
    for (const char c : text.toUtf8()) {
        if (c > ' ' && c <= '~' && !unsafe.contains(c))
            out += c;
        else
            out += '%' + QByteArray(1, c).toHex().toUpper();
    }
    return QString::fromLatin1(out);
}

QString canonicalPath(const QString& written)
{
    const QStringList segments = escaped(written, "\"<>^`{}").split('/').mid(1);
    QStringList kept;
    for (qsizetype at = 0; at < segments.size(); ++at) {
        const QString dots = QString(segments[at]).replace("%2e", ".", Qt::CaseInsensitive);
        if (dots == ".." && !kept.isEmpty())
            kept.removeLast();
        if (dots != "." && dots != "..")
            kept.append(segments[at]);
        else if (at + 1 == segments.size())
            kept.append(QString());
    }
    return '/' + kept.join('/');
}

} // namespace

Result<Url> Url::parse(const QString& text)
{
    static const QRegularExpression form(
        R"(\A(https?)://(\[[^\]/?#]*\]|[^:/?#\[\]]+)(?::([0-9]*))?(/[^?#]*)?(?:\?([^#]*))?(?:#.*)?\z)",
        QRegularExpression::CaseInsensitiveOption);
    const auto tooLong
        = [] { return badUrl(QString("it is longer than %L1 characters, once escaped").arg(kMaxChars)); };
    if (text.size() > kMaxChars)
        return tooLong();
    if (!text.isValidUtf16() || text.endsWith(' ')
        || std::ranges::any_of(text, [](QChar c) { return c < ' '; }))
        return badUrl("it has a control character, or ends in a space");
    const auto parts = form.match(text);
    if (!parts.hasMatch() || parts.captured(2).contains('@') || parts.captured(4).contains('\\'))
        return badUrl("it must be like https://host/path, with no user name, password or backslash");

    Url url;
    url.m_scheme = parts.captured(1).toLower();
    url.m_host = TRY(canonicalHost(parts.captured(2)));
    url.m_port = parts.captured(3).isEmpty() ? usualPort(url.m_scheme) : parts.captured(3).toUShort();
    url.m_path = canonicalPath(parts.captured(4));
    if (parts.hasCaptured(5))
        url.m_query = escaped(parts.captured(5), "\"'<>");
    if (url.m_port == 0 || (url.m_scheme != "http" && url.m_scheme != "https"))
        return badUrl("its port must be from 1 to 65535");
    if (url.text().size() > kMaxChars) // Or what is stored of it could not be read again.
        return tooLong();
    return url;
}

Result<Url> Url::resolved(const QString& reference) const
{
    static const QRegularExpression hasScheme(R"(\A[A-Za-z][A-Za-z0-9+.-]*:)");
    if (hasScheme.match(reference).hasMatch())
        return parse(reference);
    if (reference.startsWith("//"))
        return parse(m_scheme + ':' + reference);
    if (reference.isEmpty() || reference.startsWith('#'))
        return parse(text() + reference);
    if (reference.startsWith(' '))
        return badUrl("it begins with a space");
    const QString base = reference.startsWith('/')   ? QString()
                         : reference.startsWith('?') ? m_path
                                                     : m_path.first(m_path.lastIndexOf('/') + 1);
    return parse(origin() + base + reference);
}

QString Url::address() const
{
    if (m_host.startsWith('['))
        return m_host.sliced(1, m_host.size() - 2);
    return isDottedQuad(m_host) ? m_host : QString();
}

QString Url::origin() const
{
    return m_scheme + "://" + m_host + (m_port == usualPort(m_scheme) ? "" : ':' + QString::number(m_port));
}

QString Url::text() const
{
    return origin() + m_path + (m_query ? '?' + *m_query : QString());
}

} // namespace countersign
