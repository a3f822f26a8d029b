#pragma once

#include "api/People.h"
#include "client/Client.h"
#include "policy/OAuthGrant.h"

#include <QUrlQuery>

namespace countersign {

// OAuth with another MCP server. What comes of it is stored as a secret, whose tokens the executor renews.

struct SignInTerms {
    QString tenant;
    QString server;
    QString secret; ///< The name to store it under.
    // Of a client that was registered there by hand. With none, one is registered.
    QString clientId;
    QString clientSecret;
    quint16 port = 0; ///< On loopback, for such a client's fixed redirect. 0 is any.
};

/// The code that a browser brought back, if it is from the sign-in that was offered.
Result<QString> signInCodeIn(const QUrlQuery& answer, const SignInOffer& offer);

/// Has a person sign in. `open` is called once, on this thread, with the address for their browser. It then
/// blocks until the browser comes back, `stop` is requested, or ten minutes have passed.
Result<SecretView> signInWithBrowser(Client& client, const SignInTerms& terms,
                                     const std::function<void(const QString& address)>& open,
                                     const std::stop_token& stop = {});

/// For a client that gets its tokens with its own id and secret, and no person. With no `tokenEndpoint`, the
/// server is asked for it.
Result<SecretView> signInAsClient(Client& client, const SignInTerms& terms,
                                  const QString& tokenEndpoint = {});

} // namespace countersign
