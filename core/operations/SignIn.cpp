#include "operations/SignIn.h"

#include "address/Url.h"
#include "api/Connectors.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "client/Signing.h"
#include "operations/Redirect.h"

namespace countersign {
namespace {

constexpr Duration kLongestSignIn = 10min;

QString inUrlBase64(const QByteArray& bytes)
{
    return QString::fromLatin1(
        bytes.toBase64(QByteArray::Base64UrlEncoding | QByteArray::OmitTrailingEquals));
}

QString unguessableWord()
{
    constexpr qsizetype kBytes = 32;
    return inUrlBase64(randomBytes(kBytes));
}

Result<QString> authorizationAddress(const SignInOffer& offer, const SignInCode& asked, const QString& state)
{
    // It goes to a browser, which would open any scheme.
    const Url endpoint = TRY(Url::parse(offer.authorizationEndpoint));
    const QMap<QString, QString> parameters{
        {"response_type", "code"},
        {"client_id", offer.grant.clientId},
        {"redirect_uri", asked.redirect},
        {"state", state},
        {"code_challenge", inUrlBase64(Digest::of(asked.verifier.toLatin1()).bytes())},
        {"code_challenge_method", "S256"},
        {"scope", offer.grant.scope},
        {"resource", offer.grant.resource}};
    QStringList query;
    for (const auto [name, value] : parameters.asKeyValueRange()) {
        if (!value.isEmpty())
            query.append(name + '=' + QUrl::toPercentEncoding(value));
    }
    return endpoint.text() + (endpoint.query() ? '&' : '?') + query.join('&');
}

Result<SecretView> storeGrant(Client& client, const SignInTerms& terms, const OAuthGrant& grant)
{
    return submitChange(client, terms.tenant, SetSecret{terms.secret},
                        {.value = compactJson(encodeObject(grant))});
}

} // namespace

Result<QString> signInCodeIn(const QUrlQuery& answer, const SignInOffer& offer)
{
    const auto field = [&](const QString& name) { return answer.queryItemValue(name, QUrl::FullyDecoded); };
    // RFC 9207. Otherwise a server could send the person to another's sign-in, and be handed that one's code.
    if (answer.hasQueryItem("iss") ? field("iss") != offer.issuer : offer.namesIssuer)
        return fail(ErrorCode::LoginFailed,
                    Tr::tr("The browser came back from another sign-in than this server's."));
    if (!field("code").isEmpty())
        return field("code");
    constexpr qsizetype kShownChars = 300;
    const QString why = (field("error") + ' ' + field("error_description")).trimmed().left(kShownChars);
    return fail(ErrorCode::LoginFailed,
                Tr::tr("The server did not sign you in. It says: %1").arg(visible(why)));
}

Result<SecretView> signInWithBrowser(Client& client, const SignInTerms& terms,
                                     const std::function<void(const QString& address)>& open,
                                     const std::stop_token& stop)
{
    TRY(checkName(terms.secret, Tr::tr("a secret")));
    RedirectListener listener;
    SignInCode answer{.verifier = unguessableWord(), .redirect = TRY(listener.listen(terms.port))};
    SignInOffer offer
        = TRY(client.ask(BeginSignIn{terms.tenant, terms.server, answer.redirect, terms.clientId}));
    if (!terms.clientId.isEmpty())
        offer.grant.clientSecret = terms.clientSecret;

    const QString state = unguessableWord();
    open(TRY(authorizationAddress(offer, answer, state)));
    answer.code = TRY(signInCodeIn(TRY(listener.awaitAnswer(state, kLongestSignIn, stop)), offer));
    return storeGrant(client, terms, TRY(client.ask(FinishSignIn{terms.tenant, offer.grant, answer})));
}

Result<SecretView> signInAsClient(Client& client, const SignInTerms& terms, const QString& tokenEndpoint)
{
    if (terms.clientId.isEmpty() || terms.clientSecret.isEmpty())
        return fail(ErrorCode::Usage, Tr::tr("A client that signs in by itself needs an id and a secret."));
    OAuthGrant grant{.clientId = terms.clientId, .resource = terms.server};
    if (tokenEndpoint.isEmpty())
        grant = TRY(client.ask(BeginSignIn{terms.tenant, terms.server, {}, terms.clientId})).grant;
    else
        grant.tokenEndpoint = TRY(Url::parse(tokenEndpoint)).text();
    // That one asks for a refresh token, which only a person's sign-in has.
    QStringList scopes = grant.scope.split(' ');
    scopes.removeAll("offline_access");
    grant.scope = scopes.join(' ');
    grant.clientSecret = terms.clientSecret;
    return storeGrant(client, terms, grant);
}

} // namespace countersign
