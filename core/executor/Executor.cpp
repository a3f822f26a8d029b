#include "executor/Executor.h"

namespace countersign {

Executor::Executor(Home home, Clock clock)
    : ledger(std::move(home), std::move(clock))
{
    runner.recover();
    dispatcher.recover();
    checker.checkPending();
    scheduler.review();
}

Executor::~Executor()
{
    scheduler.stop();
    retention.stop();
    chores.stop();
    previews.stop();
    runner.stop();
    dispatcher.stop();
    checker.stop();
}

} // namespace countersign
