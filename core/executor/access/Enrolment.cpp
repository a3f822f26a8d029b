#include "executor/access/Enrolment.h"

#include "base/Ids.h"
#include "executor/access/Access.h"
#include "executor/access/DisplayNames.h"

namespace countersign {

Failure nameTaken(const QString& name)
{
    return fail(ErrorCode::Conflict, QString("The name %1 is taken.").arg(name));
}

Result<> checkManagesPeople(const Store& store, const Principal& sponsor, const QString& tenant)
{
    if (!store.tenant(tenant) || (!sponsor.isOperator() && !sponsor.tenants().contains(tenant)))
        return noSuch("tenant", tenant);
    return sponsor.isOperator() ? Result<>() : requireRole(sponsor, Role::Admin, tenant);
}

Result<std::vector<Grant>> grantsToGive(const CachedStore& store, const Principal& sponsor,
                                        const QString& tenant, const QStringList& roles)
{
    TRY(checkManagesPeople(store, sponsor, tenant));
    if (roles.isEmpty())
        return fail(ErrorCode::Usage, "A person needs at least one role.");
    std::vector<Grant> grants;
    for (const QString& name : roles) {
        const auto role = fromName<Role>(name);
        if (!role || role == Role::Agent)
            return fail(ErrorCode::Usage,
                        QString("\"%1\" is not a role. Choose analyst, security, admin, support or operator.")
                            .arg(name));
        if (role == Role::Operator)
            TRY(requireRole(sponsor, Role::Operator, {}));
        grants.push_back({role == Role::Operator ? QString() : tenant, *role, store.now()});
    }
    return grants;
}

Result<Principal> personWith(const CachedStore& store, const QString& name, const PublicKey& key,
                             const std::vector<Grant>& grants, const QString& displayName)
{
    TRY(checkName(name, "a person"));
    // A key is one person's, or a quorum could be faked.
    const auto holder = store.principalWithCredential(key.fingerprint());
    if (holder && holder->name != name)
        return fail(ErrorCode::Conflict, "That key belongs to someone else.");
    if (holder && holder->isRetired)
        return fail(ErrorCode::Conflict,
                    "That key was replaced, so it cannot be used again. Give another public key.");
    for (const Principal& namesake : store.activePrincipalsNamed(name)) {
        if (namesake.key != key)
            return nameTaken(name);
    }
    Principal person
        = holder.value_or(Principal{newId("person"), name, key, key.fingerprint(), {}, store.now()});
    if (!person.isActive()) {
        TRY(checkPosesAsNobody(store, name));
        person.displayName = TRY(freeDisplayName(store, name, displayName));
    }
    for (const Grant& grant : grants) {
        if (!person.holds(grant.role, grant.tenant))
            person.grants.push_back(grant);
    }
    return person;
}

Result<Principal> keyOwnerFor(const Store& store, const Principal& sponsor, const QString& name,
                              const QString& deed)
{
    const std::vector<Principal> named = store.activePrincipalsNamed(name);
    const auto isInView = [&](const Grant& grant) {
        return sponsor.isOperator() || sponsor.tenants().contains(grant.tenant);
    };
    if (named.empty() || !named.front().key || std::ranges::none_of(named.front().grants, isInView))
        return noSuch("person", name);
    // Whoever replaces a key can act as its owner, so they must be able to grant every role that the owner
    // holds.
    const Principal& owner = named.front();
    const auto mayGrant = [&](const Grant& grant) { return sponsor.holds(Role::Admin, grant.tenant); };
    if (sponsor.id == owner.id || sponsor.isOperator() || std::ranges::all_of(owner.grants, mayGrant))
        return owner;
    return fail(
        ErrorCode::RoleMissing,
        QString("Only %1, the operator or an administrator of all their roles can %2.").arg(name, deed));
}

Result<KeyChange> KeyChange::of(const Store& store, Principal person, const PublicKey& key)
{
    if (store.principalWithCredential(key.fingerprint()))
        return fail(ErrorCode::Conflict, "That key has been enrolled before. Make a new one.");
    const Principal retired{newId("retired"), person.name, person.key, person.credential, {},
                            person.created,   true};
    person.key = key;
    person.credential = key.fingerprint();
    return KeyChange{person, retired};
}

QJsonObject KeyChange::details() const
{
    return {{"person", person.name}, {"key", person.credential}, {"old_key", retired.credential}};
}

void KeyChange::writeTo(Store::Writer& writer) const
{
    writer.put(person);
    writer.put(retired);
}

void logInOtherTenants(CachedStore& store, const Principal& person, const Event& event)
{
    for (const QString& other : person.tenants()) {
        if (other != event.tenant)
            store.commit({event.name, other, event.actor, event.details});
    }
}

} // namespace countersign
