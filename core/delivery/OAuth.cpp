#include "delivery/OAuth.h"

#include "base/Json.h"
#include "delivery/WebBody.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace countersign {
namespace {

constexpr qint64 kMaxDocumentBytes = 64 * kKiB;

Failure noSignIn(const QString& why)
{
    return fail(ErrorCode::NetworkFailed, why);
}

/// A server's word must not lead to a connection in the clear, or from outside to this machine.
Result<Url> endpointAt(const QJsonValue& named, const QString& server)
{
    auto url = Url::parse(named.toString());
    const bool isLocal = isLoopbackHost(TRY(Url::parse(server)).host());
    if (!url || (isLoopbackHost(url->host()) ? !isLocal : url->scheme() != "https"))
        return noSignIn("An address for signing in is missing, or is not an https one.");
    return url;
}

HttpAnswer exchangeJson(HttpCall call, const DeliveryRequest& request)
{
    call.addUsual("Accept", "application/json");
    call.keptBytes = kMaxDocumentBytes;
    return call.make(request);
}

QJsonObject documentIn(const HttpAnswer& answer)
{
    return QJsonDocument::fromJson(answer.opening).object();
}

/// The first that is there. Empty if none is.
QJsonObject firstDocumentAt(const QStringList& addresses, const DeliveryRequest& request)
{
    for (const QString& address : addresses) {
        const auto url = endpointAt(address, request.address);
        const HttpAnswer answer = url ? exchangeJson({"GET", url->text()}, request) : HttpAnswer();
        if (answer.status == 200 && !documentIn(answer).isEmpty())
            return documentIn(answer);
    }
    return {};
}

QString withoutLastSlash(const QString& text)
{
    return text.endsWith('/') ? text.chopped(1) : text;
}

QString wellKnownAt(const Url& url, const QString& name)
{
    return url.origin() + "/.well-known/" + name + withoutLastSlash(url.path());
}

/// What the server says when it is asked something with no token.
QString challengeOf(const DeliveryRequest& request)
{
    HttpCall call{"POST",
                  request.address,
                  {"Content-Type: application/json", "Accept: application/json, text/event-stream"},
                  {"WWW-Authenticate"}};
    call.body = HttpBody{.before = R"({"jsonrpc":"2.0","id":1,"method":"ping"})"};
    return QString::fromLatin1(call.make(request).headers.value("WWW-Authenticate"));
}

QString parameterIn(const QString& challenge, const QString& name)
{
    return QRegularExpression(R"((?i)[\s,])" + name + R"re(\s*=\s*(?|"([^"]*)"|([^\s,]+)))re")
        .match(challenge)
        .captured(1);
}

Result<> registerClient(const FindSignIn& job, const QJsonObject& metadata, OAuthGrant& grant)
{
    if (!metadata.contains("registration_endpoint"))
        return noSignIn("This server registers no clients by itself. Register one there, and give its id.");
    HttpCall call{"POST",
                  TRY(endpointAt(metadata["registration_endpoint"], job.request.address)).text(),
                  {"Content-Type: application/json"}};
    call.body
        = HttpBody{.before = compactJson({{"client_name", "Countersign"},
                                          {"application_type", "native"},
                                          {"redirect_uris", QJsonArray{job.redirect}},
                                          {"grant_types", QJsonArray{"authorization_code", "refresh_token"}},
                                          {"response_types", QJsonArray{"code"}},
                                          {"token_endpoint_auth_method", "none"}})};
    const HttpAnswer answer = exchangeJson(call, job.request);
    const QJsonObject client = documentIn(answer);
    grant.clientId = client["client_id"].toString();
    grant.clientSecret = client["client_secret"].toString();
    if (client.contains("token_endpoint_auth_method"))
        grant.postsSecret = client["token_endpoint_auth_method"] != "client_secret_basic";
    if (!answer.isSuccess() || grant.clientId.isEmpty())
        return noSignIn("The server did not register Countersign. " + answer.describe());
    return {};
}

} // namespace

Result<SignInOffer> findSignIn(const FindSignIn& job)
{
    const DeliveryRequest& request = job.request;
    const Url server = TRY(Url::parse(request.address));
    const QString challenge = challengeOf(request);
    const QJsonObject resource = firstDocumentAt({parameterIn(challenge, "resource_metadata"),
                                                  wellKnownAt(server, "oauth-protected-resource"),
                                                  server.origin() + "/.well-known/oauth-protected-resource"},
                                                 request);
    // Otherwise it could ask for another service's tokens.
    const QString named = resource["resource"].toString(server.text());
    if (!(withoutLastSlash(server.origin() + server.path()) + '/')
             .startsWith(withoutLastSlash(named.section('?', 0, 0)) + '/'))
        return noSignIn("The server says that it is another than the one at this address.");

    const Url issuer
        = TRY(endpointAt(resource["authorization_servers"][0].toString(server.origin()), request.address));
    const QJsonObject metadata = firstDocumentAt(
        {wellKnownAt(issuer, "oauth-authorization-server"), wellKnownAt(issuer, "openid-configuration"),
         withoutLastSlash(issuer.text()) + "/.well-known/openid-configuration"},
        request);
    if (metadata.isEmpty())
        return noSignIn(
            "The server does not say where to sign in. If it takes a fixed token, store that as a secret.");
    // RFC 8414. A server that names no issuer is older than that rule, and has only its own word.
    if (const QJsonValue wanted = resource["authorization_servers"][0];
        wanted.isString()
        && withoutLastSlash(metadata["issuer"].toString()) != withoutLastSlash(wanted.toString()))
        return noSignIn("Its sign-in says that it is another than the one that the server names.");
    if (!stringsOf(metadata["code_challenge_methods_supported"]).contains("S256"))
        return noSignIn("Its sign-in lacks PKCE, without which another program could take the code.");

    QStringList scopes = parameterIn(challenge, "scope").split(' ', Qt::SkipEmptyParts);
    scopes = scopes.isEmpty() ? stringsOf(resource["scopes_supported"]) : scopes;
    if (stringsOf(metadata["scopes_supported"]).contains("offline_access")
        && !scopes.contains("offline_access"))
        scopes << "offline_access";
    const QStringList ways = stringsOf(metadata["token_endpoint_auth_methods_supported"]);
    SignInOffer offer{
        TRY(endpointAt(metadata["authorization_endpoint"], request.address)).text(),
        {.tokenEndpoint = TRY(endpointAt(metadata["token_endpoint"], request.address)).text(),
         .clientId = job.clientId,
         .postsSecret = ways.contains("client_secret_post") && !ways.contains("client_secret_basic"),
         .scope = scopes.join(' '),
         .resource = named}};
    // An issuer that the server did not name may be claimed by anyone, so its own address stands in.
    const QString claimed = metadata["issuer"].toString();
    const bool isOwn
        = resource["authorization_servers"][0].isString() || withoutLastSlash(claimed) == server.origin();
    offer.issuer = isOwn ? claimed : server.origin();
    offer.namesIssuer = metadata["authorization_response_iss_parameter_supported"].toBool();
    if (job.clientId.isEmpty())
        TRY(registerClient(job, metadata, offer.grant));
    return offer;
}

Result<IssuedTokens> requestTokens(const RequestTokens& job)
{
    constexpr qint64 kUsualSeconds = 300;
    constexpr qint64 kMostSeconds = qint64{365} * 24 * 3600;
    const OAuthGrant& grant = job.grant;
    QList<std::pair<QString, QString>> form{{"grant_type", "client_credentials"}, {"scope", grant.scope}};
    if (job.answer)
        form = {{"grant_type", "authorization_code"},
                {"code", job.answer->code},
                {"code_verifier", job.answer->verifier},
                {"redirect_uri", job.answer->redirect}};
    else if (!grant.refreshToken.isEmpty())
        form = {{"grant_type", "refresh_token"}, {"refresh_token", grant.refreshToken}};
    form.emplace_back("resource", grant.resource);

    HttpCall call{"POST",
                  TRY(endpointAt(grant.tokenEndpoint, grant.tokenEndpoint)).text(),
                  {"Content-Type: application/x-www-form-urlencoded"}};
    if (grant.clientSecret.isEmpty() || grant.postsSecret)
        form += {{"client_id", grant.clientId}, {"client_secret", grant.clientSecret}};
    else
        call.headers << "Authorization: Basic "
                            + QByteArray(QUrl::toPercentEncoding(grant.clientId) + ':'
                                         + QUrl::toPercentEncoding(grant.clientSecret))
                                  .toBase64();
    form.removeIf([](const auto& field) { return field.second.isEmpty(); });
    call.body = HttpBody{.before = urlEncoded(form)};

    const HttpAnswer answer = exchangeJson(call, job.request);
    const QJsonObject issued = documentIn(answer);
    if (!answer.isSuccess() || issued["access_token"].toString().isEmpty())
        return noSignIn("No token was issued. " + answer.describe()
                        + (answer.status / 100 == 4 ? " An administrator must sign in again." : ""));
    const qint64 seconds = issued["expires_in"].toVariant().toLongLong();
    // A client's own credentials outlast any refresh token that comes with their use.
    const bool isRefreshed = job.answer || !grant.refreshToken.isEmpty();
    return IssuedTokens{issued["access_token"].toString(),
                        isRefreshed ? issued["refresh_token"].toString() : QString(),
                        (seconds > 0 ? std::min(seconds, kMostSeconds) : kUsualSeconds) * 1s};
}

} // namespace countersign
