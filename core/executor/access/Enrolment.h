#pragma once

#include "executor/CachedStore.h"

namespace countersign {

/// The rules for giving a person roles or a new key, which hold alike whether the sponsor acts now or
/// invited them earlier. Nothing here changes a record.

Failure nameTaken(const QString& name);
Result<> checkManagesPeople(const Store& store, const Principal& sponsor, const QString& tenant);

Result<std::vector<Grant>> grantsToGive(const CachedStore& store, const Principal& sponsor,
                                        const QString& tenant, const QStringList& roles);
/// The person who has this name and key, or a new one, with these grants too. Only a newcomer gets the
/// display name.
Result<Principal> personWith(const CachedStore& store, const QString& name, const PublicKey& key,
                             const std::vector<Grant>& grants, const QString& displayName = {});

/// The person of that name, if the sponsor may replace their key. `deed` is what a refusal says was wanted.
Result<Principal> keyOwnerFor(const Store& store, const Principal& sponsor, const QString& name,
                              const QString& deed = "replace this key");

struct KeyChange {
    Principal person;
    Principal
        retired; ///< Holds the old key and no role, so that what it signed verifies and cannot be spent.

    static Result<KeyChange> of(const Store& store, Principal person, const PublicKey& key);
    QJsonObject details() const;
    void writeTo(Store::Writer& writer) const;
};

/// Call once a change to a person is committed as this event, in one tenant's name. Their others learn of it
/// too.
void logInOtherTenants(CachedStore& store, const Principal& person, const Event& event);

} // namespace countersign
