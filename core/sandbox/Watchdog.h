#pragma once

#include "sandbox/Cell.h"

#include <QDeadlineTimer>

namespace countersign {

constexpr qint64 kMaxScratchFiles = 100'000;

/// Roughly what a cell holds.
struct CellUsage {
    qint64 processes = 0;
    qint64 memory = 0;
    qint64 disk = 0;
    qint64 files = 0;

    bool operator==(const CellUsage&) const = default;
};

Failure overMemory(const CellLimits& limits);
/// Names the limit that it passes. Its processes are the task's own.
Result<> checkUsage(const CellUsage& usage, const CellLimits& limits);
Result<> checkMayGoOn(const std::stop_token& stop, const QDeadlineTimer& deadline, const CellLimits& limits);

/// Measures a cell from outside, through the /proc of its namespaces, which lists all of its processes and
/// no others.
class Watchdog {
public:
    /// `pid` is the first process in the namespaces. Call these once the cell is ready, and before it runs
    /// anything untrusted.
    static Result<Watchdog> attach(qint64 pid);
    static Result<Watchdog> attachToGvisor(qint64 pid);

    /// `kernelBytes` is what a cgroup says that the kernel holds for the cell.
    Result<CellUsage> check(const CellLimits& limits, qint64 kernelBytes) const;

private:
    Watchdog(File processes, File scratch);
    static Result<Watchdog> open(qint64 pid, const QString& root);
    QStringList processes() const;
    Result<qint64> sharedBytes() const;
    qint64 privateBytes(const QStringList& processes, qint64 limit) const;

    File m_processes;
    File m_scratch;
    File m_sharedMemory; ///< The folder, or under gVisor the one file that has all its guest's memory.
    bool m_isGvisor = false;
    CellUsage m_ours{.processes = 1}; ///< What is not the task's.
};

} // namespace countersign
