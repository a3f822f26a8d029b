#include "executor/connectors/Tokens.h"

#include "executor/Workers.h"

namespace countersign {
namespace {

std::optional<OAuthGrant> grantIn(const QByteArray& secret)
{
    const auto grant = parseStrictJson(secret).and_then(decode<OAuthGrant>);
    return grant && !grant->tokenEndpoint.isEmpty() ? std::optional(*grant) : std::nullopt;
}

} // namespace

Patience patienceWithServer(const EffectRule& effect, const std::stop_token& stop)
{
    constexpr int kExchangesInJob = 4;
    return [stop, longest = kExchangesInJob * effect.timeout](Duration silence) -> Result<> {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "It was stopped.");
        return silence > longest ? fail(ErrorCode::NetworkFailed, "The server took too long.") : Result<>();
    };
}

Result<OAuthGrant> withNewTokens(Outbound& outbound, RequestTokens job, const std::stop_token& stop)
{
    constexpr Duration kLongestMargin = 30s; // So that none expires on its way.
    const Time asked = systemTime();
    const IssuedTokens issued
        = TRY(TRY(outbound.start(patienceWithServer(job.request.effect, stop)))->ask(job));
    job.grant.accessToken = issued.accessToken;
    job.grant.expires = asked + issued.life - std::min(issued.life / 2, kLongestMargin);
    if (!issued.refreshToken.isEmpty())
        job.grant.refreshToken = issued.refreshToken;
    return job.grant;
}

RenewingToken::RenewingToken(OAuthGrant grant, Outbound& outbound, std::function<void()> keep)
    : m_outbound(outbound)
    , m_keep(std::move(keep))
    , m_grant(std::move(grant))
{
}

OAuthGrant RenewingToken::grant() const
{
    const std::scoped_lock lock(m_mutex);
    return m_grant;
}

Result<QByteArray> RenewingToken::bearer(const DeliveryRequest& request, const QByteArray& refused,
                                         const std::stop_token& stop)
{
    const std::scoped_lock alone(m_renewing);
    OAuthGrant latest = grant();
    if (!latest.accessToken.isEmpty() && latest.accessToken.toUtf8() != refused
        && systemTime() < latest.expires)
        return latest.accessToken.toUtf8();
    if (stop.stop_requested())
        return fail(ErrorCode::Cancelled, "It was stopped.");
    // It is not broken off, since the server may already have spent the refresh token.
    latest = TRY(withNewTokens(m_outbound, {request, latest}, {}));
    const std::scoped_lock lock(m_mutex);
    m_grant = latest;
    m_keep();
    return latest.accessToken.toUtf8();
}

Tokens::Tokens(CachedStore& store, Outbound& outbound)
    : m_store(store)
    , m_outbound(outbound)
{
}

Result<Endpoint> Tokens::endpointOf(const QString& tenant, const EffectRule& effect)
{
    Endpoint endpoint{
        {.address = effect.to, .effect = effect, .authorities = m_store.home().file(kAuthoritiesFile)}};
    if (effect.isOverNetwork())
        endpoint.request.proxy = TRY(Proxy::of(m_store.home()));
    if (effect.secret.isEmpty())
        return endpoint;
    const QByteArray secret = TRY(m_store.openSecret(tenant, effect.secret));
    const auto grant
        = effect.isConnector() || effect.kind == DestinationKind::Web ? grantIn(secret) : std::nullopt;
    if (!grant) {
        endpoint.request.secret = secret;
        return endpoint;
    }
    const SecretRecord record = referenced(m_store.secret(tenant, effect.secret));
    Held& held = m_held[record.id()];
    if (held.stored.sealed != record.sealed)
        held = {record, grant->accessToken, std::make_shared<RenewingToken>(*grant, m_outbound, [this] {
                    QMetaObject::invokeMethod(
                        &m_context, [this] { guardInBackground([this] { keep(); }); }, Qt::QueuedConnection);
                })};
    endpoint.token = held.token;
    return endpoint;
}

void Tokens::keep()
{
    for (auto& [id, held] : m_held) {
        const SecretRecord& was = held.stored;
        const OAuthGrant grant = held.token->grant();
        // An administrator may have replaced or removed it meanwhile.
        if (grant.accessToken == held.accessToken
            || orEmpty(m_store.secret(was.tenant, was.name)).sealed != was.sealed)
            continue;
        // No file can hold the new token yet, so its time stays, and none is searched again.
        const SecretRecord renewed
            = m_store.sealSecret(was.tenant, was.name, compactJson(encodeObject(grant)), was.created);
        m_store.commit({"secret.renewed", was.tenant, {}, {{"secret", was.name}}},
                       [&](Store::Writer& writer) { writer.put(renewed); });
        held.stored = renewed;
        held.accessToken = grant.accessToken;
    }
}

} // namespace countersign
