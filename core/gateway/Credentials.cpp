#include "gateway/Credentials.h"

#include "base/Json.h"

#include <QDateTime>
#include <QJsonDocument>
#include <QNetworkCookie>
#include <QUrl>

namespace countersign {

namespace {

constexpr qsizetype kShortestMaskedPart = 8;
constexpr qsizetype kMaskedValuesPerCookie = 4;
constexpr qsizetype kMaxMaskedCookies = 100;

Result<> setFormField(WebRequest& request, const QString& name, const QByteArray& value)
{
    const QString type = request.headers.mediaType();
    if (const auto json = QJsonDocument::fromJson(request.body);
        type == "application/json" && json.isObject()) {
        QJsonObject fields = json.object();
        fields[name] = QString::fromUtf8(value);
        request.body = compactJson(fields);
        return {};
    }
    if (!type.isEmpty() && type != "application/x-www-form-urlencoded")
        return fail(ErrorCode::NetworkRefused,
                    "A credential's field can be added only to a URL-encoded form or a JSON object.");
    QByteArrayList pairs = request.body.split('&');
    pairs.removeIf([&](const QByteArray& pair) {
        return pair.isEmpty() || QUrl::fromPercentEncoding(pair.split('=').front().replace('+', ' ')) == name;
    });
    request.body = (pairs << QUrl::toPercentEncoding(name) + '=' + value.toPercentEncoding()).join('&');
    request.headers.set("Content-Type", "application/x-www-form-urlencoded");
    return {};
}

Result<> addCredential(WebRequest& request, const CredentialRule& use, const QByteArray& value)
{
    if (use.header.isEmpty())
        return setFormField(request, use.field, value);
    if (!isHeaderValue(value))
        return fail(ErrorCode::NetworkRefused,
                    QString("The secret \"%1\" has a control character, so it cannot go in a header.")
                        .arg(use.secret));
    request.headers.set(use.header.toLatin1(), value);
    return {};
}

QNetworkCookie cookieFrom(const OfferedCookie& offered)
{
    QNetworkCookie cookie(offered.name, offered.value);
    cookie.setDomain(offered.domain);
    cookie.setPath(offered.path);
    if (offered.expiresMs)
        cookie.setExpirationDate(QDateTime::fromMSecsSinceEpoch(*offered.expiresMs));
    cookie.setSecure(offered.isSecure);
    cookie.setHttpOnly(offered.isHttpOnly);
    return cookie;
}

/// A page's script must read such a cookie and send it back. It logs nobody in.
bool isForgeryToken(const QNetworkCookie& cookie)
{
    const QByteArray name = cookie.name().toLower();
    return !cookie.isHttpOnly() && (name.contains("csrf") || name.contains("xsrf"));
}

/// Other values, such as a currency or a product, are likely to be in pages for reasons of their own.
bool mayBeLogin(const QNetworkCookie& cookie)
{
    constexpr qsizetype kShortestOpenToken = 16;
    return cookie.value().size() >= (cookie.isHttpOnly() ? kShortestMaskedPart : kShortestOpenToken);
}

} // namespace

Result<bool> Keeper::addTo(WebRequest& request, const std::vector<Credential>& credentials)
{
    const std::scoped_lock lock(m_mutex);
    forgetEarned(credentials);
    bool keepsCookies = false;
    for (const Credential& credential : credentials) {
        // A session that begins before a login may be the one that the login then blesses.
        keepsCookies = keepsCookies || credential.use.rule.isForSiteOf(request.url);
        if (!credential.use.rule.allows(request.method, request.url))
            continue;
        const QByteArray value = TRY(credential.value);
        TRY(addCredential(request, credential.use, value));
        noteSecret(value);
        if (const QByteArray token = value.split(' ').back(); token.size() >= kShortestMaskedPart)
            noteSecret(token); // As in "Bearer TOKEN".
        if (std::ranges::find(m_used, credential.use, &Credential::use) == m_used.end())
            m_used.push_back(credential);
    }
    const auto cookies = jarFor(request.url).cookiesForUrl(QUrl(request.url.text()));
    addCookies(request, cookies);
    return keepsCookies || !cookies.isEmpty();
}

Result<Headers> Keeper::loginFor(const WebRequest& request, const std::vector<Credential>& credentials)
{
    const std::scoped_lock lock(m_mutex);
    forgetEarned(credentials);
    const Url& url = request.url;
    WebRequest bare{request.method, url};
    for (const Credential& credential : credentials) {
        const UrlRule& rule = credential.use.rule;
        if (!credential.use.header.isEmpty() && (rule.allows(request.method, url) || rule.allows("GET", url)))
            TRY(addCredential(bare, credential.use, TRY(credential.value)));
    }
    const QList<QNetworkCookie> tokens = m_forgeryTokens[url.origin()].cookiesForUrl(QUrl(url.text()));
    addCookies(bare, jarFor(url).cookiesForUrl(QUrl(url.text())) + tokens);
    for (const char* name : {"X-CSRF-Token", "X-CSRFToken", "X-XSRF-Token"}) {
        const QByteArray sent = request.headers.value(name);
        if (!sent.isEmpty() && std::ranges::any_of(tokens, [&](const QNetworkCookie& token) {
                return sent == token.value() || sent == QByteArray::fromPercentEncoding(token.value());
            }))
            bare.headers.set(name, sent);
    }
    bare.headers.set("Origin", url.origin().toLatin1());
    bare.headers.set("Referer", url.origin().toLatin1() + '/');
    return bare.headers;
}

/// A login does not outlive its credential.
void Keeper::forgetEarned(const std::vector<Credential>& credentials)
{
    const auto stillHolds = [&](const Credential& used) {
        const auto now = std::ranges::find(credentials, used.use, &Credential::use);
        return now != credentials.end() && now->value && *now->value == *used.value;
    };
    if (!std::ranges::all_of(m_used, stillHolds)) {
        m_jars.clear();
        m_forgeryTokens.clear();
        m_used.clear();
    }
}

void Keeper::addCookies(WebRequest& request, const QList<QNetworkCookie>& cookies) const
{
    if (cookies.isEmpty())
        return;
    QByteArrayList pairs;
    for (const QNetworkCookie& cookie : cookies)
        pairs.append(cookie.name() + '=' + cookie.value());
    for (const QByteArray& own : request.headers.values("Cookie").join(';').split(';')) {
        const QByteArray name = own.split('=').front().trimmed();
        if (!name.isEmpty() && std::ranges::find(cookies, name, &QNetworkCookie::name) == cookies.end())
            pairs.append(own.trimmed());
    }
    request.headers.set("Cookie", pairs.join("; "));
}

void Keeper::takeCookies(const Url& url, AnswerHead& head)
{
    const std::scoped_lock lock(m_mutex);
    head.headers.remove("Set-Cookie");
    for (const OfferedCookie& offered : head.cookies) {
        const QNetworkCookie cookie = cookieFrom(offered);
        if (isForgeryToken(cookie)) {
            head.headers.fields.push_back({"Set-Cookie", offered.line});
            m_forgeryTokens[url.origin()].setCookiesFromUrl({cookie}, QUrl(url.text()));
        } else if (!cookie.name().isEmpty()
                   && (m_tokens.size() < kMaxMaskedCookies || m_tokens.contains(cookie.name()))
                   && jarFor(url).setCookiesFromUrl({cookie}, QUrl(url.text())) && mayBeLogin(cookie)) {
            QByteArrayList& values = m_tokens[cookie.name()];
            values.removeAll(cookie.value());
            values = QByteArrayList{cookie.value()} + values.mid(0, kMaskedValuesPerCookie - 1);
        }
    }
}

QByteArrayList Keeper::toMask() const
{
    const std::scoped_lock lock(m_mutex);
    return std::accumulate(m_tokens.begin(), m_tokens.end(), m_secrets);
}

QNetworkCookieJar& Keeper::jarFor(const Url& url)
{
    return m_jars[url.scheme() + QString::number(url.port())];
}

void Keeper::noteSecret(const QByteArray& secret)
{
    if (!m_secrets.contains(secret))
        m_secrets.append(secret);
}

} // namespace countersign
