#include "base/Ids.h"
#include "base/Json.h"
#include "executor/access/Enrolment.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kTokenBytes = 32;

void commitRemoval(const Request& request, const SignedChange& change, const QString& kind,
                   const Principal& removed)
{
    change.commit(request.store(), kind + ".removed",
                  {{kind, removed.name}, {"roles", toJsonArray(stringsOf(change.json()["roles"]))}},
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

Reply addPerson(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::AddPerson));
    const QJsonObject wanted = change.json();
    const QStringList roles = stringsOf(wanted["roles"]);
    const auto grants = TRY(grantsToGive(request.store(), request.caller, change.tenant(), roles));
    const PublicKey key = TRY(PublicKey::fromPem(wanted["public_key_pem"].toString()));
    const Principal person = TRY(personWith(request.store(), wanted["name"].toString(), key, grants));
    change.commit(request.store(), "person.added",
                  {{"person", person.name}, {"roles", toJsonArray(roles)}, {"key", person.credential}},
                  [&](Store::Writer& writer) { writer.put(person); });
    return view::principal(person, request.tenantsInView());
}

Reply removePerson(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::RemovePerson));
    const QString& tenant = change.tenant(); // With none, from the whole installation.
    TRY(tenant.isEmpty() ? requireRole(request.caller, Role::Operator, {})
                         : checkManagesPeople(request.store(), request.caller, tenant));

    const QString name = change.json()["name"].toString();
    const QStringList roles = stringsOf(change.json()["roles"]); // With none, all of them.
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
        commitRemoval(request, change, "person", person);
        return view::principal(person, request.tenantsInView());
    }
    return noSuch(roles.isEmpty() ? "person" : roles.join(" or "), name);
}

Reply replaceKey(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::ReplaceKey));
    const Principal owner
        = TRY(keyOwnerFor(request.store(), request.caller, change.json()["name"].toString()));
    if (!change.tenant().isEmpty() && !owner.tenants().contains(change.tenant()))
        return noSuch("tenant", change.tenant());
    const PublicKey key = TRY(PublicKey::fromPem(change.json()["public_key_pem"].toString()));
    const KeyChange replaced = TRY(KeyChange::of(request.store(), owner, key));
    change.commit(request.store(), "person.key_replaced", replaced.details(),
                  [&](Store::Writer& writer) { replaced.writeTo(writer); });
    replaced.logInOtherTenants(request.store(), change.tenant(), request.caller.name);
    request.executor.dispatcher.reviewUnsent();
    return view::principal(replaced.person, request.tenantsInView());
}

Reply addAgent(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::AddAgent));
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString name = change.json()["name"].toString();
    TRY(checkName(name, "an agent"));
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
    return QJsonObject{{"name", name}, {"tenant", change.tenant()}, {"token", QString::fromLatin1(token)}};
}

Reply removeAgent(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::RemoveAgent));
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString name = change.json()["name"].toString();
    for (Principal agent : request.store().activePrincipalsNamed(name)) {
        if (!agent.holds(Role::Agent, change.tenant()))
            continue;
        agent.grants.clear();
        commitRemoval(request, change, "agent", agent);
        return view::principal(agent, {});
    }
    return noSuch("agent", name);
}

Reply listPrincipals(const Request& request)
{
    const QStringList tenants = request.tenantsInView();
    QJsonArray items;
    for (const Principal& principal : request.store().activePrincipals()) {
        if (request.header.contains("agents")
            && request.header["agents"].toBool() == principal.key.has_value())
            continue;
        if (std::ranges::any_of(principal.grants,
                                [&](const Grant& grant) { return tenants.contains(grant.tenant); }))
            items.append(view::principal(principal, tenants));
    }
    return QJsonObject{{"items", items}};
}

} // namespace countersign::handle
