#pragma once

#include "executor/Dispatcher.h"
#include "executor/Retention.h"
#include "executor/Runner.h"
#include "executor/Scheduler.h"
#include "executor/Studies.h"

namespace countersign {

/// The parts that requests act on. All of it belongs to the main thread.
struct Executor {
    /// Takes up whatever the last executor left unfinished. May throw StoreFailure.
    Executor(Home home, Clock clock);
    /// Ends running cells, lets deliveries finish, and records both.
    ~Executor();
    Q_DISABLE_COPY_MOVE(Executor)

    Ledger ledger;
    Checker checker{ledger};
    Dispatcher dispatcher{ledger, checker};
    Sessions sessions;
    Runner runner{ledger, checker, dispatcher, sessions};
    Scheduler scheduler{ledger, runner};
    Workers previews{kConcurrentPreviews};
    Studies studies{ledger};
    Workers chores{2}; ///< Backups, and tests of destinations.
    Retention retention{ledger};

private:
    static constexpr int kConcurrentPreviews = 4;
};

} // namespace countersign
