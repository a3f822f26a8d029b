#include "executor/Executor.h"

namespace countersign {

Executor::Executor(Home home, Clock clock)
    : ledger(std::move(home), std::move(clock))
{
    dispatcher.recover();
    runner.recover();
    checker.checkPending();
    scheduler.review();
}

Executor::~Executor()
{
    scheduler.stop();
    retention.stop();
    chores.stop();
    previews.stop();
    studies.stop();
    runner.stop();
    sessions.stop();
    dispatcher.stop();
    checker.stop();
}

} // namespace countersign
