#include "executor/Executor.h"

#include "executor/Restore.h"
#include "sandbox/Cluster.h"

namespace countersign {
namespace {

/// Those that came along from a personal install, or that the team's settings have since moved into.
void dropUnfitGrants(CachedStore& store, const TeamSettings& team, const PathJudge& judge)
{
    for (TenantRecord& tenant : store.tenants()) {
        if (tenant.folders.removeIf(
                [&](const QString& folder) { return !judge.checkGrantable(team, folder); })
            > 0)
            store.commit({"tenant.grants_dropped", tenant.name},
                         [&](Store::Writer& writer) { writer.put(tenant); });
    }
}

} // namespace

Executor::Executor(Home home, Clock clock, std::optional<TeamSettings> settings,
                   const std::optional<ClusterSettings>& cluster)
    : team(std::move(settings))
    , store(std::move(home), std::move(clock))
    , sessions(cluster ? std::optional(cluster->sessions) : std::nullopt)
{
    if (cluster)
        store.useCluster(std::make_shared<Cluster>(*cluster, store.executorId()));
    if (team && !team->syslog.isEmpty())
        syslog.emplace(store, team->syslog);
    if (team && !team->webhook.isEmpty())
        webhook.emplace(store, outbound, team->webhook);
    if (team)
        dropUnfitGrants(store, *team, judge({}));
    for (const PolicyRecord& policy : store.policiesUnder({}))
        store.parsed(policy); // Now, while nobody waits.
    std::ignore = recoveryKeyOf(store.home()); // A backup says why, if it cannot be made.
    dispatcher.recover();
    runner.recover();
    checker.checkPending();
    scheduler.review();
}

Executor::~Executor()
{
    scheduler.stop();
    retention.stop();
    drafting.stop();
    lookups.stop();
    searches.stop();
    chores.stop();
    previews.stop();
    queryCells.stop();
    toolRegistry.stop();
    toolCalls.stop();
    runner.stop();
    sessions.stop();
    dispatcher.stop();
    guardInBackground([this] { tokens.keep(); });
    checker.stop();
}

} // namespace countersign
