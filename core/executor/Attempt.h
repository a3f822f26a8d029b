#pragma once

#include "executor/Ledger.h"

#include "executor/calls/LiveTask.h"
#include <stop_token>

namespace countersign {

struct StoredOutput {
    QString name;
    Digest digest;
    qint64 size = 0;
};

/// What one run of a task's script left, already in the blob store.
struct Attempt {
    qint64 exitCode = -1;
    std::optional<Error> error;
    Digest standardOutput;
    Digest standardError;
    std::vector<StoredOutput> outputs;

    bool succeeded() const { return exitCode == 0 && !error; }
};

/// Runs the script in a fresh cell, for the contract's timeout or the task's remaining life. Slow.
Attempt attemptTask(LiveTask& live);

} // namespace countersign
