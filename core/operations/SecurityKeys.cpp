#include "operations/SecurityKeys.h"

#include "base/Text.h"
#include "operations/Administration.h"
#include "platform/File.h"

namespace countersign {

Result<PrincipalView> setSecurityKey(Client& client, const QString& name,
                                     const std::optional<SecurityKey>& key)
{
    const bool isOwn = name == client.identity().person;
    const PrincipalView person = TRY(isOwn ? client.ask(GetProfile()) : findPerson(client, name));
    return submitChange(client, person.tenants().value(0), SetSecurityKey{name, key}, {},
                        isOwn ? key : std::nullopt);
}

Result<SecurityKey> readSecurityKey(const QString& lineOrPath)
{
    if (lineOrPath.contains("@openssh.com "))
        return SecurityKey::parse(lineOrPath);
    return SecurityKey::parse(decodeSavedText(TRY(readSmallFile(lineOrPath, 16 * kKiB))));
}

} // namespace countersign
