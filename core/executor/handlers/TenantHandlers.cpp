#include "base/Ids.h"
#include "base/Json.h"
#include "executor/access/Enrolment.h"
#include "executor/handlers/Handlers.h"

#include <QDir>

namespace countersign::handle {

namespace {

QJsonObject tenantJson(const Request& request, const QString& name)
{
    const TenantRecord tenant = request.executor.quotas.inForce(name);
    return {{"name", name},
            {"folders", toJsonArray(tenant.folders)},
            {"max_cells", tenant.maxCells},
            {"max_bytes", tenant.maxBytes}};
}

struct GrantedFolders {
    QStringList stored;
    QStringList resolved;
};

Result<GrantedFolders> foldersToGrant(const PathJudge& judge, const std::optional<TeamSettings>& team,
                                      const QStringList& wanted)
{
    GrantedFolders folders;
    for (const QString& folder : wanted) {
        const PathFacts facts = folder.startsWith('/') ? TRY(judge.look(folder)) : PathFacts();
        if (!facts.isFolder)
            return fail(ErrorCode::Usage, folder + " is not a folder that the executor can see.");
        if (const auto outside = judge.checkOutsideHome(folder, facts); !outside)
            return fail(ErrorCode::Usage, outside.error().message);
        if (team)
            TRY(judge.checkGrantable(*team, facts.resolved));
        folders.stored << (team ? facts.resolved : QDir::cleanPath(folder));
        folders.resolved << facts.resolved;
    }
    return folders;
}

Result<SignedChange> tenantChange(const Request& request, Action action)
{
    SignedChange change = TRY(SignedChange::of(request, action));
    if (request.store().tenant(change.tenant()).has_value() == (action == Action::AddTenant))
        return action == Action::AddTenant ? nameTaken(change.tenant()) : noSuch("tenant", change.tenant());
    TRY(checkName(change.tenant(), "a tenant"));
    return change;
}

/// What the change leaves out stays as it was.
Reply commitTenant(const Request& request, Action action, const GrantedFolders& folders)
{
    const SignedChange change = TRY(tenantChange(request, action));
    TenantRecord tenant = request.store().tenant(change.tenant()).value_or(TenantRecord{change.tenant()});
    const QJsonObject wanted = change.json();
    if (wanted.contains("folders"))
        tenant.folders = folders.stored;
    tenant.maxCells = wanted["max_cells"].toInteger(tenant.maxCells);
    tenant.maxBytes = wanted["max_bytes"].toInteger(tenant.maxBytes);
    if (tenant.maxCells < 0 || tenant.maxBytes < 0)
        return fail(ErrorCode::Usage, "A quota cannot be less than nothing.");
    change.commit(request.store(), action == Action::AddTenant ? "tenant.added" : "tenant.changed", {},
                  [&](Store::Writer& writer) { writer.put(tenant); });
    if (wanted.contains("folders") && (request.executor.team || !tenant.folders.isEmpty()))
        request.executor.dispatcher.confine(tenant.name, folders.resolved);
    return tenantJson(request, tenant.name);
}

Result<> saveTenant(const Request& request, const Respond& respond, Action action)
{
    const QStringList wanted = stringsOf(TRY(tenantChange(request, action)).json().value("folders"));
    return request.after(
        request.executor.lookups, respond,
        [wanted, &executor = request.executor](const std::stop_token& stop) {
            return foldersToGrant(executor.judge(stop), executor.team, wanted);
        },
        [action](const Request& again, const Result<GrantedFolders>& folders) -> Reply {
            return commitTenant(again, action, TRY(folders));
        });
}

} // namespace

Result<> addTenant(const Request& request, const Respond& respond)
{
    return saveTenant(request, respond, Action::AddTenant);
}

Result<> setTenant(const Request& request, const Respond& respond)
{
    return saveTenant(request, respond, Action::SetTenant);
}

Reply listTenants(const Request& request)
{
    QJsonArray items;
    for (const QString& name : request.tenantsInView()) {
        if (!name.isEmpty())
            items.append(tenantJson(request, name));
    }
    return QJsonObject{{"items", items}};
}

} // namespace countersign::handle
