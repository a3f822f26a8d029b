#pragma once

#include "sandbox/Cell.h"

namespace countersign {

/// Measures a namespace cell from outside, through the cell's own /proc, which lists all of its processes
/// and no others.
class Watchdog {
public:
    /// `pid` is the cell's first process. Call this once its file system is built and before it runs
    /// anything untrusted.
    static Result<Watchdog> attach(qint64 pid, const QString& scratchPath);

    /// Memory, processes and disk.
    Result<> check(const CellLimits& limits) const;

private:
    Watchdog(File processes, File scratch);

    File m_processes;
    File m_scratch;
};

} // namespace countersign
