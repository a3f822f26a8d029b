#include "base/Ids.h"
#include "base/Json.h"
#include "executor/Handlers.h"
#include "executor/Views.h"

#include <QDir>

namespace countersign::handle {
namespace {

constexpr qsizetype kTokenBytes = 32;

QJsonObject tenantJson(const TenantRecord& tenant)
{
    return {{"name", tenant.name}, {"folders", toJsonArray(tenant.folders)}};
}

Reply saveTenant(const Request& request, const SignedChange& change, const QString& event)
{
    TenantRecord tenant{change.tenant(), {}};
    TRY(checkName(tenant.name, "a tenant"));
    for (const QString& folder : stringsOf(change.json()["folders"])) {
        if (!folder.startsWith('/') || !QDir(folder).exists())
            return fail(ErrorCode::Usage, folder + " is not a folder.");
        if (const auto granted = grantedPath(request.ledger().home(), {}, folder); !granted)
            return fail(ErrorCode::Usage, granted.error().message);
        tenant.folders.append(QDir::cleanPath(folder));
    }
    change.commit(request.ledger(), event, {}, [&](Store::Writer& writer) { writer.put(tenant); });
    request.executor.dispatcher.reviewUnsent();
    return tenantJson(tenant);
}

Result<> checkManagesPeople(const Request& request, const QString& tenant)
{
    if (!request.tenantsInView().contains(tenant) || tenant.isEmpty())
        return noSuch("tenant", tenant);
    return request.caller.isOperator() ? Result<>() : requireRole(request.caller, Role::Admin, tenant);
}

Failure nameTaken(const QString& name)
{
    return fail(ErrorCode::Conflict, QString("The name %1 is taken.").arg(name));
}

/// The person who has this name and key, or a new one. A key is one person's, or a quorum could be faked.
Result<Principal> personToEnrol(const Request& request, const QString& name, const PublicKey& key)
{
    TRY(checkName(name, "a person"));
    const auto holder = request.store().principalWithCredential(key.fingerprint());
    if (holder && holder->name != name)
        return fail(ErrorCode::Conflict, "That key belongs to someone else.");
    if (holder && holder->isRetired())
        return fail(ErrorCode::Conflict,
                    "That key was replaced, so it cannot be used again. Give another public key.");
    for (const Principal& namesake : request.store().activePrincipalsNamed(name)) {
        if (namesake.key != key)
            return nameTaken(name);
    }
    return holder.value_or(
        Principal{newId("person"), name, key, key.fingerprint(), {}, request.ledger().now()});
}

Result<Grant> grantToGive(const Request& request, const QString& roleName, const QString& tenant)
{
    const auto role = fromName<Role>(roleName);
    if (!role || role == Role::Agent)
        return fail(ErrorCode::Usage,
                    QString("\"%1\" is not a role. Choose analyst, security, admin, support or operator.")
                        .arg(roleName));
    if (role == Role::Operator)
        TRY(requireRole(request.caller, Role::Operator, {}));
    return Grant{role == Role::Operator ? QString() : tenant, *role, request.ledger().now()};
}

void commitRemoval(const Request& request, const SignedChange& change, const QString& kind,
                   const Principal& removed)
{
    change.commit(request.ledger(), kind + ".removed",
                  {{kind, removed.name}, {"roles", toJsonArray(stringsOf(change.json()["roles"]))}},
                  [&](Store::Writer& writer) { writer.put(removed); });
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

/// Whoever replaces a key can act as its owner, so they must be able to grant every role that the owner
/// holds.
Result<> checkMayReplaceKey(const Principal& caller, const Principal& owner)
{
    const auto mayGrant = [&](const Grant& grant) { return caller.holds(Role::Admin, grant.tenant); };
    if (caller.id == owner.id || caller.isOperator() || std::ranges::all_of(owner.grants, mayGrant))
        return {};
    return fail(ErrorCode::RoleMissing,
                QString("Only %1, the operator or an administrator of all their roles can replace this key.")
                    .arg(owner.name));
}

} // namespace

Reply addTenant(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::AddTenant));
    if (request.store().tenant(change.tenant()))
        return nameTaken(change.tenant());
    return saveTenant(request, change, "tenant.added");
}

Reply setTenant(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::SetTenant));
    if (!request.store().tenant(change.tenant()))
        return noSuch("tenant", change.tenant());
    return saveTenant(request, change, "tenant.changed");
}

Reply listTenants(const Request& request)
{
    QJsonArray items;
    for (const QString& name : request.tenantsInView()) {
        if (const auto tenant = request.store().tenant(name))
            items.append(tenantJson(*tenant));
    }
    return QJsonObject{{"items", items}};
}

Reply addPerson(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::AddPerson));
    TRY(checkManagesPeople(request, change.tenant()));
    const QJsonObject wanted = change.json();
    const PublicKey key = TRY(PublicKey::fromPem(wanted["public_key_pem"].toString()));
    Principal person = TRY(personToEnrol(request, wanted["name"].toString(), key));

    const QStringList roles = stringsOf(wanted["roles"]);
    if (roles.isEmpty())
        return fail(ErrorCode::Usage, "A person needs at least one role.");
    for (const QString& role : roles) {
        if (const Grant grant = TRY(grantToGive(request, role, change.tenant()));
            !person.holds(grant.role, grant.tenant))
            person.grants.push_back(grant);
    }
    change.commit(request.ledger(), "person.added",
                  {{"person", person.name}, {"roles", toJsonArray(roles)}, {"key", person.credential}},
                  [&](Store::Writer& writer) { writer.put(person); });
    return view::principal(person, request.tenantsInView());
}

Reply removePerson(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::RemovePerson));
    const QString& tenant = change.tenant(); // With none, from the whole installation.
    TRY(tenant.isEmpty() ? requireRole(request.caller, Role::Operator, {})
                         : checkManagesPeople(request, tenant));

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
    const QString name = change.json()["name"].toString();
    const std::vector<Principal> named = request.store().activePrincipalsNamed(name);
    const auto isInView
        = [tenants = request.tenantsInView()](const Grant& grant) { return tenants.contains(grant.tenant); };
    if (named.empty() || !named.front().key || std::ranges::none_of(named.front().grants, isInView))
        return noSuch("person", name);
    Principal person = named.front();
    TRY(checkMayReplaceKey(request.caller, person));
    if (!change.tenant().isEmpty() && !person.tenants().contains(change.tenant()))
        return noSuch("tenant", change.tenant());
    const PublicKey key = TRY(PublicKey::fromPem(change.json()["public_key_pem"].toString()));
    if (request.store().principalWithCredential(key.fingerprint()))
        return fail(ErrorCode::Conflict, "That key has been enrolled before. Make a new one.");

    // The old key stays, with no role, so that what it signed still verifies and none of it can be spent.
    const Principal retired{newId("retired"), name, person.key, person.credential, {}, person.created};
    person.key = key;
    person.credential = key.fingerprint();
    const QJsonObject details{{"person", name}, {"key", person.credential}, {"old_key", retired.credential}};
    change.commit(request.ledger(), "person.key_replaced", details, [&](Store::Writer& writer) {
        writer.put(person);
        writer.put(retired);
    });
    for (const QString& tenant : person.tenants()) {
        if (tenant != change.tenant())
            request.ledger().commit({"person.key_replaced", tenant, request.caller.name, details});
    }
    request.executor.dispatcher.reviewUnsent();
    return view::principal(person, request.tenantsInView());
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
    const Time now = request.ledger().now();
    const Principal agent{
        newId("agent"), name, {}, Digest::of(token).hex(), {{change.tenant(), Role::Agent, now}}, now};
    change.commit(request.ledger(), "agent.added", {{"agent", name}},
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
