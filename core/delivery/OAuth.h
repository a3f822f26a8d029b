#pragma once

#include "outbound/Jobs.h"

namespace countersign {

/// Follows a server's own word on where to sign in, as MCP's authorization lays down.
Result<SignInOffer> findSignIn(const FindSignIn& job);

Result<IssuedTokens> requestTokens(const RequestTokens& job);

} // namespace countersign
