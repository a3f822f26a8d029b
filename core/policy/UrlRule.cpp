#include "policy/UrlRule.h"

#include <QRegularExpression>

#include <map>

namespace countersign {

namespace {

constexpr const char* kStandInLabel = "://any.";

/// A star in `text` is matched only by a star in `pattern`, so this also compares two patterns.
bool starMatches(const QByteArray& pattern, const QByteArray& text)
{
    if (const qsizetype star = pattern.indexOf('*');
        star < 0 || !text.startsWith(QByteArrayView(pattern).first(star)))
        return pattern == text;
    const QByteArrayList parts = pattern.split('*');
    qsizetype reached = parts.front().size();
    for (const QByteArray& part : parts.sliced(1, parts.size() - 2)) {
        const qsizetype found = text.indexOf(part, reached);
        if (found < 0)
            return false;
        reached = found + part.size();
    }
    return text.sliced(reached).endsWith(parts.back());
}

/// Escapes that change nothing are undone, and the others are written alike. Separators keep their meaning.
QByteArray comparable(const QString& part)
{
    static const QRegularExpression piece("%[0-9A-Fa-f]{2}|[^%]+|%");
    QByteArray out;
    for (const auto& match : piece.globalMatch(part)) {
        const QByteArray bytes = match.captured().toLatin1();
        out += bytes.size() == 3 && bytes.front() == '%'
                   ? QByteArray::fromHex(bytes.sliced(1)).toPercentEncoding()
                   : bytes.toPercentEncoding("/&=;+*");
    }
    return out;
}

/// Some servers decode a path, once or twice, before they resolve it, and some drop what follows a semicolon.
bool mayClimb(const QString& path)
{
    static const QRegularExpression climbs(R"([/\\]\.\.([/\\;\x00-\x20]|\z))");
    const QByteArray decoded
        = QByteArray::fromPercentEncoding(QByteArray::fromPercentEncoding(path.toLatin1()));
    return climbs.match(QString::fromLatin1(decoded)).hasMatch();
}

} // namespace

UrlRule::UrlRule(QString method, Url url, bool isForSubdomains)
    : m_method(std::move(method))
    , m_url(std::move(url))
    , m_isForSubdomains(isForSubdomains)
    , m_path(comparable(m_url.path()))
    , m_query(comparable(m_url.query().value_or("")))
{
}

Result<UrlRule> UrlRule::parse(const QString& text)
{
    static const QRegularExpression form(R"(\A([A-Z]+) +(https?)://(\*\.)?([^\s#]+)\z)");
    static const QRegularExpression dotSegment(R"(\A[^?]*/(\.|%2e){1,2}([/?]|\z))",
                                               QRegularExpression::CaseInsensitiveOption);
    const auto parts = form.match(text.trimmed());
    const bool isForSubdomains = parts.hasCaptured(3);
    const auto url
        = Url::parse(parts.captured(2) + (isForSubdomains ? kStandInLabel : "://") + parts.captured(4));
    if (!url || (isForSubdomains && !url->host().contains('.'))
        || dotSegment.match(parts.captured(4)).hasMatch())
        return fail(ErrorCode::Usage,
                    QString(R"("%1" is not a rule like "GET https://supplier.example/catalogue/*".%2)")
                        .arg(text, parts.hasMatch() && !url ? ' ' + url.error().message : QString()));
    return UrlRule(parts.captured(1), *url, isForSubdomains);
}

QString UrlRule::text() const
{
    QString address = m_url.text();
    if (m_isForSubdomains)
        address.replace(m_url.scheme().size(), static_cast<qsizetype>(qstrlen(kStandInLabel)), "://*.");
    return m_method + ' ' + address;
}

bool UrlRule::isForSiteOf(const Url& url) const
{
    const QString& host = m_url.host();
    return m_url.scheme() == url.scheme() && m_url.port() == url.port()
           && (m_isForSubdomains ? url.host().endsWith(host.sliced(host.indexOf('.'))) : url.host() == host);
}

bool UrlRule::matches(const QString& method, const Url& url, const QByteArray& path,
                      const QByteArray& query) const
{
    return starMatches(m_path, path) && starMatches(m_query, query) && isForSiteOf(url)
           && (m_method == method || (m_method == "GET" && method == "HEAD")) && !mayClimb(url.path());
}

bool UrlRule::allows(const QString& method, const Url& url) const
{
    return isForSiteOf(url)
           && matches(method, url, comparable(url.path()), comparable(url.query().value_or("")));
}

bool UrlRule::covers(const UrlRule& other) const
{
    return (m_isForSubdomains || !other.m_isForSubdomains)
           && matches(other.m_method, other.m_url, other.m_path, other.m_query);
}

QList<UrlRule> UrlRule::beyond(QList<UrlRule> rules, const QList<UrlRule>& others)
{
    // One rule covers another only if the other begins with its stem, or lies under its wildcard.
    const auto sites = [](const UrlRule& rule) {
        QByteArrayList all{rule.m_url.host().toLatin1()};
        for (qsizetype dot = 0; (dot = all.front().indexOf('.', dot + 1)) > 0;)
            all << all.front().sliced(dot);
        return all;
    };
    const auto tail = [](const UrlRule& rule) { return rule.m_path + '?' + rule.m_query; };
    std::multimap<QByteArray, const UrlRule*> byStem;
    for (const UrlRule& other : others)
        byStem.emplace(sites(other).at(other.m_isForSubdomains ? 1 : 0) + tail(other).split('*').front(),
                       &other);

    rules.removeIf([&](const UrlRule& rule) {
        for (const QByteArray& site : sites(rule)) {
            for (QByteArray stem = site + tail(rule); stem.size() > site.size(); stem.chop(1)) {
                const auto [first, last] = byStem.equal_range(stem);
                if (std::any_of(first, last, [&](const auto& each) { return each.second->covers(rule); }))
                    return true;
            }
        }
        return false;
    });
    return rules;
}

} // namespace countersign
