#include "executor/Executor.h"

#include "executor/Restore.h"

namespace countersign {
namespace {

/// Those that came along from a personal install, or that the team's settings have since moved into.
void dropUnfitGrants(Ledger& ledger, const TeamSettings& team, const PathJudge& judge)
{
    for (TenantRecord& tenant : ledger.store().tenants()) {
        if (tenant.folders.removeIf(
                [&](const QString& folder) { return !judge.checkGrantable(team, folder); })
            > 0)
            ledger.commit({"tenant.grants_dropped", tenant.name},
                          [&](Store::Writer& writer) { writer.put(tenant); });
    }
}

} // namespace

Executor::Executor(Home home, Clock clock, std::optional<TeamSettings> settings)
    : team(std::move(settings))
    , ledger(std::move(home), std::move(clock))
{
    if (team && !team->syslog.isEmpty())
        syslog.emplace(ledger, team->syslog);
    if (team && !team->webhook.isEmpty())
        webhook.emplace(ledger, team->webhook);
    if (team)
        dropUnfitGrants(ledger, *team, judge({}));
    for (const PolicyRecord& policy : ledger.store().policiesUnder({}))
        ledger.parsed(policy); // Now, while nobody waits.
    std::ignore = recoveryKeyOf(ledger.home()); // A backup says why, if it cannot be made.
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
    chores.stop();
    previews.stop();
    studies.stop();
    runner.stop();
    sessions.stop();
    dispatcher.stop();
    checker.stop();
}

} // namespace countersign
