#pragma once

#include "sandbox/Cell.h"

namespace countersign {

/// Roughly what a cell holds.
struct CellUsage {
    qint64 processes = 0;
    qint64 memory = 0;
    qint64 disk = 0;

    bool operator==(const CellUsage&) const = default;
};

/// Measures a cell from outside, through the /proc of its namespaces, which lists all of its processes and
/// no others.
class Watchdog {
public:
    /// `pid` is the first process in the namespaces. Call these once the cell is ready, and before it runs
    /// anything untrusted.
    static Result<Watchdog> attach(qint64 pid, const QString& root = {});
    static Result<Watchdog> attachToGvisor(qint64 pid);

    Result<CellUsage> check(const CellLimits& limits) const;

private:
    Watchdog(File processes, File scratch);
    QStringList processes() const;
    qint64 memoryOf(const QStringList& processes, qint64 limit) const;

    File m_processes;
    File m_scratch;
    File m_guestMemory; ///< Open under gVisor, which keeps all its guest's memory in one file.
    CellUsage m_ours{.processes = 1}; ///< What is not the task's.
};

} // namespace countersign
