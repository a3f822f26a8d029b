#pragma once

#include "executor/CachedStore.h"
#include "outbound/Outbound.h"

#include <QObject>

#include <map>
#include <mutex>

namespace countersign {

/// A secret that is an OAuth grant, which gets itself a new token when it needs one. Safe on any thread.
class RenewingToken {
public:
    /// `keep` is told of each renewal, on the thread that made it.
    RenewingToken(OAuthGrant grant, Outbound& outbound, std::function<void()> keep);

    /// One that has not expired, and is not `refused`. Slow.
    Result<QByteArray> bearer(const DeliveryRequest& request, const QByteArray& refused,
                              const std::stop_token& stop);
    OAuthGrant grant() const;

private:
    Outbound& m_outbound;
    std::function<void()> m_keep;
    std::mutex m_renewing; ///< A refresh token may be good for one use.
    mutable std::mutex m_mutex;
    OAuthGrant m_grant;
};

/// All that it takes to reach an effect's receiver. Safe on any thread.
struct Endpoint {
    DeliveryRequest request; ///< With the effect's own address, and no artifact yet.
    std::shared_ptr<RenewingToken> token; ///< If so, the request has no secret yet.

    /// Gives `blank` its secret, and has `use` send it. If the server will not have a token, that is done
    /// once more, with a new one.
    template <class Use>
    auto reach(DeliveryRequest blank, const std::stop_token& stop, Use use) const -> decltype(use(blank))
    {
        if (!token)
            return use(blank);
        blank.secret = TRY(token->bearer(request, {}, stop));
        if (auto answer = use(blank); answer || answer.error().code != ErrorCode::LoginFailed)
            return answer;
        blank.secret = TRY(token->bearer(request, blank.secret, stop));
        return use(blank);
    }
};

/// Opens effects' secrets, and stores the tokens that take the place of expired ones. Main thread only.
class Tokens {
public:
    Tokens(CachedStore& store, Outbound& outbound);

    Result<Endpoint> endpointOf(const QString& tenant, const EffectRule& effect);
    /// Stores what has been renewed.
    void keep();

private:
    struct Held {
        SecretRecord stored;
        QString accessToken; ///< The one in that.
        std::shared_ptr<RenewingToken> token;
    };

    CachedStore& m_store;
    Outbound& m_outbound;
    QObject m_context;
    std::map<QString, Held> m_held; ///< By the secret's id.
};

/// A server's silence is timed by the process that talks to it. This is for a process that fails to.
Patience patienceWithServer(const EffectRule& effect, const std::stop_token& stop);

/// `grant`, once the server has issued it tokens: for a code, if there is one. Slow.
Result<OAuthGrant> withNewTokens(Outbound& outbound, RequestTokens job, const std::stop_token& stop);

} // namespace countersign
