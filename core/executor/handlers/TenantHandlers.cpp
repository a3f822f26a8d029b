#include "base/Ids.h"
#include "executor/access/Enrolment.h"
#include "executor/handlers/Handlers.h"

#include <QDir>

namespace countersign::handle {

namespace {

TenantView describeTenant(const Request& request, const QString& name)
{
    const TenantRecord tenant = request.executor.quotas.inForce(name);
    return {name, tenant.folders, tenant.maxCells, tenant.maxBytes};
}

struct GrantedFolders {
    QStringList stored;
    QStringList resolved;
    QStringList brokenPolicies;
};

/// A path that does not answer is not held against its policy.
QStringList policiesBrokenBy(const PathJudge& judge, const TenantRecord& tenant,
                             const std::vector<Policy>& policies)
{
    const auto isCutOff = [&](const QString& path) {
        if (path.isEmpty())
            return false;
        const auto facts = judge.lookOrRecall(path);
        return facts && !judge.checkGranted(tenant, path, *facts);
    };
    QStringList names;
    for (const Policy& policy : policies) {
        if (std::ranges::any_of(policy.inputs, isCutOff, &InputRule::source)
            || std::ranges::any_of(policy.effects, isCutOff, &EffectRule::path))
            names << policy.name;
    }
    return names;
}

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

Result<> checkTenantChange(const Store& store, const SignedChange& change)
{
    const bool adds = change.decision.statement().action == Action::AddTenant;
    if (store.tenant(change.tenant()).has_value() == adds)
        return adds ? nameTaken(change.tenant()) : noSuch("tenant", change.tenant());
    return checkName(change.tenant(), "a tenant");
}

template <class Change>
Result<TenantView> commitTenant(const Request& request, const Result<GrantedFolders>& granted)
{
    const GrantedFolders folders = TRY(granted);
    const auto change = TRY(Signed<Change>::of(request));
    TRY(checkTenantChange(request.store(), change));
    TenantRecord tenant = request.store().tenant(change.tenant()).value_or(TenantRecord{change.tenant()});

    if (change.folders)
        tenant.folders = folders.stored;
    tenant.maxCells = change.maxCells.value_or(tenant.maxCells);
    tenant.maxBytes = change.maxBytes.value_or(tenant.maxBytes);
    if (tenant.maxCells < 0 || tenant.maxBytes < 0)
        return fail(ErrorCode::Usage, "A quota cannot be less than nothing.");
    change.commit(request.store(), Change::kAction == Action::AddTenant ? "tenant.added" : "tenant.changed",
                  {}, [&](Store::Writer& writer) { writer.put(tenant); });
    if (change.folders && (request.executor.team || !tenant.folders.isEmpty()))
        request.executor.dispatcher.confine(tenant.name, folders.resolved);
    TenantView shown = describeTenant(request, tenant.name);
    if (!folders.brokenPolicies.isEmpty())
        shown.brokenPolicies = folders.brokenPolicies;
    return shown;
}

template <class Change>
Result<> saveTenant(const Request& request, const Signed<Change>& change, const Responder& respond)
{
    TRY(checkTenantChange(request.store(), change));
    std::vector<Policy> policies;
    for (const PolicyRecord& record : request.store().currentPolicies(change.tenant())) {
        if (change.folders)
            policies.push_back(request.store().parsed(record));
    }
    return request.after(
        request.executor.lookups, respond,
        [wanted = orEmpty(change.folders), name = change.tenant(), policies,
         &executor = request.executor](const std::stop_token& stop) -> Result<GrantedFolders> {
            const PathJudge judge = executor.judge(stop);
            GrantedFolders folders = TRY(foldersToGrant(judge, executor.team, wanted));
            folders.brokenPolicies = policiesBrokenBy(judge, {name, folders.stored}, policies);
            return folders;
        },
        commitTenant<Change>);
}

} // namespace

Result<> addTenant(const Request& request, const Signed<AddTenant>& change,
                   const Respond<TenantView>& respond)
{
    return saveTenant(request, change, respond);
}

Result<> setTenant(const Request& request, const Signed<SetTenant>& change,
                   const Respond<TenantView>& respond)
{
    return saveTenant(request, change, respond);
}

Result<ListPage<TenantView>> listTenants(const Request& request, const ListTenants&)
{
    ListTenants::Reply page;
    for (const QString& name : request.tenantsInView()) {
        if (!name.isEmpty())
            page.items.push_back(describeTenant(request, name));
    }
    return page;
}

} // namespace countersign::handle
