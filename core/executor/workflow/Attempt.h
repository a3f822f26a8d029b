#pragma once

#include "executor/calls/LiveTask.h"
#include "sandbox/CodeCell.h"

namespace countersign {

struct StoredOutput {
    QString name;
    Digest digest;
    qint64 size = 0;
    OutputState state = OutputState::Finished;
    std::optional<ActionTerms> action;
};

/// What one run of a task's script left, already in the blob store.
struct Attempt {
    qint64 exitCode = -1;
    std::optional<Error> error;
    Digest standardOutput;
    Digest standardError;
    std::vector<StoredOutput> outputs;
    qint64 lostOutputs = 0; ///< They could not be stored.
    Digest transcript; ///< All the code that a session ran.

    bool succeeded() const { return exitCode == 0 && !error; }
};

/// Runs a cell that has these inputs, under these limits, and hands its files to `openOutput`.
using CellWork = std::function<Result<CodeOutcome>(const std::vector<CellFile>& inputs,
                                                   const CellLimits& limits, const OutputOpener& openOutput)>;

/// Stores what `work` leaves. Slow.
Attempt attemptWith(const LiveTask& live, const CellWork& work);
/// Runs the script in a fresh cell, for the contract's timeout or the task's remaining life. Slow.
Attempt attemptTask(LiveTask& live);

} // namespace countersign
