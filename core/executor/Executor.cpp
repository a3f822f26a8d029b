#include "executor/Executor.h"

namespace countersign {

Executor::Executor(Home home, Clock clock)
    : ledger(std::move(home), std::move(clock))
{
    runner.recover();
    dispatcher.recover();
    checker.checkPending();
}

Executor::~Executor()
{
    previews.stop();
    runner.stop();
    dispatcher.stop();
    checker.stop();
}

} // namespace countersign
