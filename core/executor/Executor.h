#pragma once

#include "executor/access/PathJudge.h"
#include "executor/approval/Dispatcher.h"
#include "executor/connectors/ToolCalls.h"
#include "executor/previews/QueryCells.h"
#include "executor/server/QueueRows.h"
#include "executor/server/RateLimiter.h"
#include "executor/team/Syslog.h"
#include "executor/team/Webhook.h"
#include "executor/workflow/Retention.h"
#include "executor/workflow/Runner.h"
#include "executor/workflow/Scheduler.h"
#include "sandbox/ClusterSettings.h"
#include "sandbox/Converters.h"

namespace countersign {

/// The parts that requests act on. All of it belongs to the main thread.
struct Executor {
    /// Takes up whatever the last executor left unfinished. May throw StoreFailure.
    Executor(Home home, Clock clock, std::optional<TeamSettings> settings = {},
             const std::optional<ClusterSettings>& cluster = {});
    /// Ends running cells, lets deliveries finish, and records both.
    ~Executor();
    Q_DISABLE_COPY_MOVE(Executor)

    const std::optional<TeamSettings> team; ///< None in a personal install.
    CachedStore store;
    Outbound outbound;
    std::optional<Syslog> syslog;
    std::optional<Webhook> webhook;
    /// For each remote caller, and for all strangers as one. The log is outside every quota.
    RateLimiter refusalsLogged{60, 1min, 120};
    Quotas quotas{store, team};
    Checker checker{store};
    Tokens tokens{store, outbound};
    Dispatcher dispatcher{store, checker, outbound, tokens};
    Sessions sessions;
    Runner runner{store, quotas, checker, dispatcher, sessions, outbound};
    ToolRegistry toolRegistry{store, outbound, tokens, [this] { dispatcher.reviewUnsent(); }};
    ToolCalls toolCalls{store, outbound, tokens, toolRegistry, sessions, runner};
    Scheduler scheduler{store, runner};
    Workers previews{kConcurrentPreviews};
    QueryCells queryCells{store};
    QueueRows queueRows{store};
    Workers chores{2}; ///< Backups, and tests of destinations.
    Workers lookups{16}; ///< Of paths. Each gives up within seconds.
    Workers drafting{2}; ///< Reading and comparing policies.
    Workers searches{2}; ///< Of all names, each with a connection of its own to the database.
    Retention retention{store};
    std::jthread spareConverters = Converters::keepReady();

    /// For use on a worker.
    PathJudge judge(const std::stop_token& stop) { return {outbound, store.home(), stop}; }

private:
    static constexpr int kConcurrentPreviews = 4;
};

} // namespace countersign
