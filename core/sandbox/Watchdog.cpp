#include "sandbox/Watchdog.h"

#include "base/Limits.h"
#include "base/Units.h"

#include <QDir>

#include <fcntl.h>
#include <sys/vfs.h>

namespace countersign {
namespace {

constexpr quint64 kMaxScratchFiles = 100'000;

QStringList numberedEntries(const QString& folder)
{
    QStringList paths;
    for (const QString& name : QDir(folder).entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::NoSort)) {
        if (name.front().isDigit())
            paths.append(folder + '/' + name);
    }
    return paths;
}

/// The sum of the named "Field: N kB" lines, if the file has them all.
std::optional<qint64> sumOfFields(const QString& path, const QByteArrayList& fields)
{
    const auto text
        = File::open(path, O_RDONLY).and_then([](const File& f) { return f.readAt(0, 8 * kKiB); });
    if (!text)
        return std::nullopt;
    qint64 total = 0;
    for (const QByteArray& field : fields) {
        const qsizetype start = text->indexOf('\n' + field + ':');
        if (start < 0)
            return std::nullopt;
        total += std::strtoll(text->constData() + start + field.size() + 2, nullptr, 10) * kKiB;
    }
    return total;
}

qint64 residentBytes(const QString& process)
{
    const QByteArrayList fields{"RssAnon", "RssShmem", "VmSwap", "VmPTE"};
    if (const auto bytes = sumOfFields(process + "/status", fields))
        return *bytes;
    // A process whose first thread has ended reports no memory, though its other threads run on.
    for (const QString& thread : numberedEntries(process + "/task")) {
        if (const auto bytes = sumOfFields(thread + "/status", fields))
            return *bytes;
    }
    return 0;
}

/// Slower, but counts a page that forked processes share only once.
qint64 proportionalBytes(const QString& process)
{
    const auto pages = sumOfFields(process + "/smaps_rollup", {"Pss_Anon", "Pss_Shmem", "SwapPss"});
    return pages ? *pages + sumOfFields(process + "/status", {"VmPTE"}).value_or(0) : residentBytes(process);
}

bool exceeds(const QStringList& processes, qint64 (*measure)(const QString&), qint64 limit)
{
    qint64 total = 0;
    return std::ranges::any_of(processes, [&](const QString& p) { return (total += measure(p)) > limit; });
}

} // namespace

Watchdog::Watchdog(File processes, File scratch)
    : m_processes(std::move(processes))
    , m_scratch(std::move(scratch))
{
}

Result<Watchdog> Watchdog::attach(qint64 pid, const QString& scratchPath)
{
    const QString root = QString("/proc/%1/root").arg(pid);
    auto processes = File::open(root + "/proc", O_RDONLY | O_DIRECTORY);
    auto scratch = File::open(root + scratchPath, O_RDONLY | O_DIRECTORY);
    if (!processes || !scratch)
        return fail(ErrorCode::CellUnavailable,
                    "A cell's use of memory cannot be watched here, so none will run. "
                        + (processes ? scratch : processes).error().message);
    return Watchdog(std::move(*processes), std::move(*scratch));
}

Result<> Watchdog::check(const CellLimits& limits) const
{
    const QStringList processes = numberedEntries(QString("/proc/self/fd/%1").arg(m_processes.descriptor()));
    if (processes.size() - 1 > limits.processes) // The first process is Countersign's own.
        return fail(ErrorCode::LimitProcesses,
                    QString("The cell passed its limit of %1 processes.").arg(limits.processes));
    if (exceeds(processes, residentBytes, limits.memory)
        && exceeds(processes, proportionalBytes, limits.memory))
        return fail(ErrorCode::LimitMemory,
                    QString("The cell passed its memory limit of %1.").arg(describeSize(limits.memory)));

    struct statfs disk = {};
    if (::fstatfs(m_scratch.descriptor(), &disk) != 0)
        return failWithErrno(ErrorCode::CellFailed, "Cannot measure the cell's disk");
    if (static_cast<qint64>(disk.f_blocks - disk.f_bfree) * disk.f_bsize > limits.disk)
        return fail(ErrorCode::LimitDisk,
                    QString("The cell passed its disk limit of %1.").arg(describeSize(limits.disk)));
    if (disk.f_files - disk.f_ffree > kMaxScratchFiles)
        return fail(ErrorCode::LimitDisk,
                    QString("The cell passed its limit of %1.").arg(counted(kMaxScratchFiles, "file")));
    return {};
}

} // namespace countersign
