#include "base/Ids.h"
#include "base/Json.h"
#include "executor/access/DisplayNames.h"
#include "executor/access/Enrolment.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kTokenBytes = 32;

void commitRemoval(const Request& request, const SignedChange& change, const QString& kind,
                   const Principal& removed, const QStringList& roles = {})
{
    change.commit(request.store(), kind + ".removed", {{kind, removed.name}, {"roles", toJsonArray(roles)}},
                  [&](Store::Writer& writer) {
                      writer.put(removed);
                      for (const InvitationRecord& invitation : request.store().invitations()) {
                          if (invitation.name == removed.name
                              && (change.tenant().isEmpty() || invitation.tenant == change.tenant()))
                              writer.remove(invitation);
                      }
                  });
    request.executor.runner.reviewRunning();
    request.executor.dispatcher.reviewUnsent();
}

Result<> checkAdministratorsRemain(const Store& store, const Principal& before, const Principal& after)
{
    for (const QString& tenant : before.tenants()) {
        const auto administers = [&](const Principal& person) { return person.holds(Role::Admin, tenant); };
        if (administers(before) && !administers(after)
            && std::ranges::count_if(store.activePrincipals(), administers) == 1)
            return fail(
                ErrorCode::Conflict,
                QString("%1 is the last administrator of %2. Add another first.").arg(before.name, tenant));
    }
    return {};
}

} // namespace

Result<PrincipalView> addPerson(const Request& request, const Signed<AddPerson>& change)
{
    const QStringList& roles = change.roles;
    const auto grants = TRY(grantsToGive(request.store(), request.caller, change.tenant(), roles));
    const PublicKey key = TRY(PublicKey::fromPem(change.publicKeyPem));
    const Principal person
        = TRY(personWith(request.store(), change.name, key, grants, orEmpty(change.displayName)));
    if (change.displayName && TRY(parseDisplayName(*change.displayName)) != person.displayName)
        return fail(ErrorCode::Conflict,
                    person.name + " is here already. Change their display name by itself.");
    change.commit(
        request.store(), "person.added",
        withDisplayName({{"person", person.name}, {"roles", toJsonArray(roles)}, {"key", person.credential}},
                        person.displayName),
        [&](Store::Writer& writer) { writer.put(person); });
    return view::principal(person, request.tenantsInView());
}

Result<PrincipalView> removePerson(const Request& request, const Signed<RemovePerson>& change)
{
    const QString& tenant = change.tenant(); // With none, from the whole installation.
    TRY(tenant.isEmpty() ? requireRole(request.caller, Role::Operator, {})
                         : checkManagesPeople(request.store(), request.caller, tenant));

    const QString& name = change.name;
    const QStringList& roles = change.roles;
    for (Principal person : request.store().activePrincipalsNamed(name)) {
        const Principal before = person;
        if (!person.key || std::erase_if(person.grants, [&](const Grant& g) {
                               return (tenant.isEmpty() || g.tenant == tenant)
                                      && (roles.isEmpty() || roles.contains(nameOf(g.role)));
                           }) == 0)
            continue;
        if (before.isOperator() && !person.isOperator()
            && std::ranges::count_if(request.store().activePrincipals(), &Principal::isOperator) == 1)
            return fail(ErrorCode::Conflict, name + " is the only operator. Add another first.");
        TRY(checkAdministratorsRemain(request.store(), before, person));
        commitRemoval(request, change, "person", person, roles);
        return view::principal(person, request.tenantsInView());
    }
    return noSuch(roles.isEmpty() ? "person" : roles.join(" or "), name);
}

Result<PrincipalView> replaceKey(const Request& request, const Signed<ReplaceKey>& change)
{
    const Principal owner = TRY(keyOwnerFor(request.store(), request.caller, change.name));
    if (!change.tenant().isEmpty() && !owner.tenants().contains(change.tenant()))
        return noSuch("tenant", change.tenant());
    const PublicKey key = TRY(PublicKey::fromPem(change.publicKeyPem));
    const KeyChange replaced = TRY(KeyChange::of(request.store(), owner, key));
    change.commit(request.store(), "person.key_replaced", replaced.details(),
                  [&](Store::Writer& writer) { replaced.writeTo(writer); });
    logInOtherTenants(request.store(), replaced.person,
                      {"person.key_replaced", change.tenant(), request.caller.name, replaced.details()});
    request.executor.dispatcher.reviewUnsent();
    return view::principal(replaced.person, request.tenantsInView());
}

Result<PrincipalView> namePerson(const Request& request, const NamePerson& asked)
{
    CachedStore& store = request.store();
    Principal person = TRY(keyOwnerFor(store, request.caller, asked.name, "change what they are called"));
    const QString wanted = TRY(freeDisplayName(store, person.name, asked.displayName));
    if (std::exchange(person.displayName, wanted) != wanted) {
        for (const QString& tenant : person.tenants().isEmpty() ? QStringList{QString()} : person.tenants())
            store.commit({wanted.isEmpty() ? "person.unnamed" : "person.named", tenant, request.caller.name,
                          withDisplayName({{"person", person.name}}, wanted)},
                         [&](Store::Writer& writer) { writer.put(person); });
    }
    return view::principal(person, request.tenantsInView());
}

Result<DisplayNames> getDisplayNames(const Request& request, const GetDisplayNames&)
{
    const QStringList tenants = request.tenantsInView();
    const auto isInView = [&](const Grant& grant) { return tenants.contains(grant.tenant); };
    DisplayNames names;
    for (const NamedAccount& account : request.store().namedAccounts()) {
        if (!account.displayName.isEmpty() && std::ranges::any_of(account.grants, isInView))
            names.byAccount[account.name] = account.displayName;
    }
    return names;
}

Result<NewAgent> addAgent(const Request& request, const Signed<AddAgent>& change)
{
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString& name = change.name;
    TRY(checkName(name, "an agent"));
    TRY(checkPosesAsNobody(request.store(), name));
    for (const Principal& namesake : request.store().activePrincipalsNamed(name)) {
        if (namesake.key || namesake.holds(Role::Agent, change.tenant()))
            return nameTaken(name);
    }

    const QByteArray token = "cs_" + randomBytes(kTokenBytes).toHex();
    const Time now = request.store().now();
    const Principal agent{newId("agent"),
                          name,
                          {},
                          credentialOfSecret(keyOfSecret(token).publicKey()),
                          {{change.tenant(), Role::Agent, now}},
                          now};
    change.commit(request.store(), "agent.added", {{"agent", name}},
                  [&](Store::Writer& writer) { writer.put(agent); });
    return NewAgent{name, change.tenant(), QString::fromLatin1(token)};
}

Result<PrincipalView> removeAgent(const Request& request, const Signed<RemoveAgent>& change)
{
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString& name = change.name;
    for (Principal agent : request.store().activePrincipalsNamed(name)) {
        if (!agent.holds(Role::Agent, change.tenant()))
            continue;
        agent.grants.clear();
        commitRemoval(request, change, "agent", agent);
        return view::principal(agent, {});
    }
    return noSuch("agent", name);
}

Result<ListPage<PrincipalView>> listPrincipals(const Request& request, const ListPrincipals& asked)
{
    const QStringList tenants = request.tenantsInView();
    ListPrincipals::Reply page;
    for (const Principal& principal : request.store().activePrincipals()) {
        if (asked.agents == principal.key.has_value())
            continue;
        if (std::ranges::any_of(principal.grants,
                                [&](const Grant& grant) { return tenants.contains(grant.tenant); }))
            page.items.push_back(view::principal(principal, tenants));
    }
    return page;
}

} // namespace countersign::handle
