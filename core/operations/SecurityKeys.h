#pragma once

#include "api/People.h"
#include "client/Client.h"
#include "client/Touch.h"

namespace countersign {

// Whose FIDO2 key is whose. Any of these may wait for a touch: see onTouchWanted.

/// Enrols a person's key, replaces it or, with none, removes it. An administrator may do so for anyone else.
/// One's own takes a touch of the old key, or if it is the first, of the new one; and the first is refused
/// once a policy asks for presence. An administrator can then enrol what `makeSecurityKey` gave.
Result<PrincipalView> setSecurityKey(Client& client, const QString& name,
                                     const std::optional<SecurityKey>& key);

/// From the line that `SecurityKey::text` gives, or a file that has it.
Result<SecurityKey> readSecurityKey(const QString& lineOrPath);

} // namespace countersign
