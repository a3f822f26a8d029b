#include "executor/access/Enrolment.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

bool anyPolicyWantsPresence(const CachedStore& store, const Principal& person)
{
    return std::ranges::any_of(person.tenants(), [&](const QString& tenant) {
        return std::ranges::any_of(store.currentPolicies(tenant), [&](const PolicyRecord& policy) {
            return std::ranges::any_of(store.parsed(policy).effects, &EffectRule::needsPresence);
        });
    });
}

/// A program that has someone's signing key can make a key that claims every touch. So where a touch counts
/// for anything, it takes a second person to give them their first.
Result<> checkMayEnrolAlone(const CachedStore& store, const Signed<SetSecurityKey>& change,
                            const Principal& person)
{
    if (!change.key)
        return fail(ErrorCode::Conflict, person.name + " has no security key.");
    if (anyPolicyWantsPresence(store, person))
        return fail(ErrorCode::ApprovalPresence,
                    "A policy already asks for presence, so another administrator must enrol your first "
                    "security key. Give them its public half.");
    return change.decision.checkTouchedWith(*change.key);
}

} // namespace

Result<PrincipalView> getProfile(const Request& request, const GetProfile&)
{
    return view::self(request.caller);
}

Result<PrincipalView> setSecurityKey(const Request& request, const Signed<SetSecurityKey>& change)
{
    CachedStore& store = request.store();
    Principal person = TRY(keyOwnerFor(store, request.caller, change.name, "set their security key"));
    if (!change.tenant().isEmpty() && !person.tenants().contains(change.tenant()))
        return noSuch("tenant", change.tenant());
    // One who has a key has touched it, as for any change of this kind.
    if (person.id == request.caller.id && !person.securityKey)
        TRY(checkMayEnrolAlone(store, change, person));
    for (const Principal& other : store.activePrincipals()) {
        if (change.key && other.securityKey == change.key && other.id != person.id)
            return fail(ErrorCode::Conflict, "That security key belongs to someone else.");
    }
    person.securityKey = change.key;
    const QJsonObject details{{"person", person.name},
                              {"key", change.key ? change.key->fingerprint() : QString()}};
    change.commit(store, "principal.security_key_set", details,
                  [&](Store::Writer& writer) { writer.put(person); });
    logInOtherTenants(store, person,
                      {"principal.security_key_set", change.tenant(), request.caller.name, details});
    request.executor.dispatcher.reviewUnsent();
    return view::principal(person, request.tenantsInView());
}

} // namespace countersign::handle
