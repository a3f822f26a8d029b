#pragma once

#include "base/Codec.h"

namespace countersign {

/// A secret whose token expires, with all that it takes to get another. It is stored as this JSON.
struct OAuthGrant {
    QString tokenEndpoint;
    QString clientId;
    QString clientSecret;
    bool postsSecret = false; ///< In the form, for a server that does not take HTTP's Basic.
    QString scope;
    QString resource;
    QString refreshToken; ///< With none, the client's own credentials get each token.
    QString accessToken;
    Time expires;
};
DESCRIBE(OAuthGrant, tokenEndpoint, clientId, clientSecret, postsSecret, scope, resource, refreshToken,
         accessToken, expires)

/// Where a person can sign in to a server, and the grant so far.
struct SignInOffer {
    QString authorizationEndpoint;
    OAuthGrant grant;
    QString issuer;
    bool namesIssuer = false; ///< It has promised to, in what the browser brings back.
};
DESCRIBE(SignInOffer, authorizationEndpoint, grant, issuer, namesIssuer)

/// What a browser brought back from there.
struct SignInCode {
    QString code;
    QString verifier;
    QString redirect;
};
DESCRIBE(SignInCode, code, verifier, redirect)

} // namespace countersign
