#include "gateway/Credentials.h"

#include "base/Json.h"

#include <QJsonDocument>
#include <QNetworkCookie>
#include <QUrl>

namespace countersign {

namespace {

constexpr qsizetype kShortestMaskedPart = 8;
constexpr qsizetype kShortestMaskedCookie = 12;
constexpr qsizetype kMaxMasked = 1000;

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

/// A page's script must read such a cookie and send it back. It logs nobody in.
bool isForgeryToken(const QNetworkCookie& cookie)
{
    const QByteArray name = cookie.name().toLower();
    return !cookie.isHttpOnly() && (name.contains("csrf") || name.contains("xsrf"));
}

} // namespace

Result<Keeper::Keeps> Keeper::addTo(WebRequest& request, const std::vector<Credential>& credentials)
{
    const std::scoped_lock lock(m_mutex);
    forgetEarned(credentials);
    Keeps keeps = Keeps::None;
    for (const Credential& credential : credentials) {
        // A session that begins before a login may be the one that the login then blesses.
        if (credential.use.rule.isForSiteOf(request.url))
            keeps = std::max(keeps, Keeps::HttpOnly);
        if (!credential.use.rule.allows(request.method, request.url))
            continue;
        const QByteArray value = TRY(credential.value);
        TRY(addCredential(request, credential.use, value));
        noteSecret(value);
        if (const QByteArray token = value.split(' ').back(); token.size() >= kShortestMaskedPart)
            noteSecret(token); // As in "Bearer TOKEN".
        if (std::ranges::find(m_used, credential.use, &Credential::use) == m_used.end())
            m_used.push_back(credential);
        keeps = Keeps::All;
    }
    const auto cookies = jarFor(request.url).cookiesForUrl(QUrl(request.url.text()));
    addCookies(request, cookies);
    return cookies.isEmpty() || m_used.empty() ? keeps : Keeps::All;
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

void Keeper::takeCookies(const Url& url, Keeps keeps, Headers& headers)
{
    const std::scoped_lock lock(m_mutex);
    const QByteArrayList lines = headers.values("Set-Cookie");
    headers.remove("Set-Cookie");
    for (const QByteArray& line : lines) {
        const QNetworkCookie cookie = QNetworkCookie::parseCookies(line).value(0);
        if (keeps == Keeps::None || isForgeryToken(cookie)
            || (keeps == Keeps::HttpOnly && !cookie.isHttpOnly())) {
            headers.fields.push_back({"Set-Cookie", line});
        } else if (!cookie.name().isEmpty() && m_secrets.size() < kMaxMasked
                   && jarFor(url).setCookiesFromUrl({cookie}, QUrl(url.text()))) {
            // A short value, such as a language, is likely to be in the page for reasons of its own.
            const QByteArray pair = cookie.name() + '=' + cookie.value();
            if (pair.size() >= kShortestMaskedPart && !cookie.value().isEmpty())
                noteSecret(cookie.value().size() >= kShortestMaskedCookie ? cookie.value() : pair);
        }
    }
}

QByteArrayList Keeper::toMask() const
{
    const std::scoped_lock lock(m_mutex);
    return m_secrets;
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
