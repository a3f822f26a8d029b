#pragma once

#include "base/Enum.h"
#include "crypto/SecurityKey.h"
#include "platform/Home.h"

#include <functional>
#include <stop_token>

namespace countersign {

// A FIDO2 key, as OpenSSH's ssh-keygen reaches it. The home's keys/ has the handle of each, which is of no
// use without the key itself.

/// Older keys have only the second.
enum class SecurityKeyKind : std::uint8_t { Ed25519, Ecdsa };
constexpr auto namesOf(SecurityKeyKind)
{
    return std::array{"ed25519", "ecdsa"};
}

/// For the whole program: is told, on the signer's thread, whenever a key begins to wait for its touch.
void onTouchWanted(std::function<void()> tell);

/// Has the key that is plugged in make a credential for this home. It waits for a touch.
Result<SecurityKey> makeSecurityKey(const Home& home, SecurityKeyKind kind, const std::stop_token& stop = {});

/// An SSHSIG signature. It waits for a touch.
Result<QByteArray> touch(const Home& home, const SecurityKey& key, const QByteArray& message,
                         const std::stop_token& stop = {});

} // namespace countersign
