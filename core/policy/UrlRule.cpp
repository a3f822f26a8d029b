#include "policy/UrlRule.h"

#include <QRegularExpression>

#include <fnmatch.h>

namespace countersign {
namespace {

/// A star in `text` is matched only by a star in `pattern`, so this also compares two patterns.
bool starMatches(QString pattern, const QString& text)
{
    pattern.replace('?', "\\?").replace('[', "\\[");
    return ::fnmatch(pattern.toUtf8().constData(), text.toUtf8().constData(), 0) == 0;
}

int effectivePort(const QUrl& url)
{
    return url.port(url.scheme() == "https" ? 443 : 80);
}

} // namespace

UrlRule::UrlRule(QString method, QUrl url)
    : m_method(std::move(method))
    , m_url(std::move(url))
{
}

Result<UrlRule> UrlRule::parse(const QString& text)
{
    static const QRegularExpression form(R"(\A([A-Z]+) +(https?://[^\s\\@/]+(?:/[^\s\\#]*)?)\z)");
    const auto match = form.match(text.trimmed());
    QUrl url(match.captured(2), QUrl::StrictMode);
    const QStringList segments = url.path(QUrl::FullyDecoded).split('/');
    if (!match.hasMatch() || !url.isValid() || url.host().isEmpty() || segments.contains("..")
        || segments.contains("."))
        return fail(
            ErrorCode::Usage,
            QString(R"("%1" is not a rule like "GET https://supplier.example/catalogue/*".)").arg(text));
    if (url.path().isEmpty())
        url.setPath("/");
    return UrlRule(match.captured(1), url);
}

bool UrlRule::covers(const UrlRule& other) const
{
    const QUrl& theirs = other.m_url;
    constexpr auto kForm = QUrl::FullyEncoded;
    return (m_method == other.m_method || (m_method == "GET" && other.m_method == "HEAD"))
           && m_url.scheme() == theirs.scheme() && m_url.host(kForm) == theirs.host(kForm)
           && effectivePort(m_url) == effectivePort(theirs)
           && starMatches(m_url.path(kForm), theirs.path(kForm)) && m_url.hasQuery() == theirs.hasQuery()
           && starMatches(m_url.query(kForm), theirs.query(kForm));
}

} // namespace countersign
