#pragma once

#include "executor/Dispatcher.h"
#include "executor/Grants.h"
#include "executor/QueueRows.h"
#include "executor/Retention.h"
#include "executor/Runner.h"
#include "executor/Scheduler.h"
#include "executor/Studies.h"
#include "executor/server/Allowances.h"
#include "executor/team/Syslog.h"
#include "executor/team/Webhook.h"

namespace countersign {

/// The parts that requests act on. All of it belongs to the main thread.
struct Executor {
    /// Takes up whatever the last executor left unfinished. May throw StoreFailure.
    Executor(Home home, Clock clock, std::optional<TeamSettings> settings = {});
    /// Ends running cells, lets deliveries finish, and records both.
    ~Executor();
    Q_DISABLE_COPY_MOVE(Executor)

    const std::optional<TeamSettings> team; ///< None in a personal install.
    Ledger ledger;
    Outbound outbound;
    std::optional<Syslog> syslog;
    std::optional<Webhook> webhook;
    /// For each remote caller, and for all strangers as one. The log is outside every quota.
    Allowances refusalsLogged{60, 1min, 120};
    Quotas quotas{ledger, team};
    Checker checker{ledger};
    Dispatcher dispatcher{ledger, checker, outbound};
    Sessions sessions;
    Runner runner{ledger, quotas, checker, dispatcher, sessions, outbound};
    Scheduler scheduler{ledger, runner};
    Workers previews{kConcurrentPreviews};
    Studies studies{ledger};
    QueueRows queueRows{ledger};
    Workers chores{2}; ///< Backups, and tests of destinations.
    Workers lookups{16}; ///< Of paths. Each gives up within seconds.
    Workers drafting{2}; ///< Reading and comparing policies.
    Retention retention{ledger};

    /// For use on a worker.
    PathJudge judge(const std::stop_token& stop) { return {outbound, ledger.home(), stop}; }

private:
    static constexpr int kConcurrentPreviews = 4;
};

} // namespace countersign
