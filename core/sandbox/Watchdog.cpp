#include "sandbox/Watchdog.h"

#include "base/Limits.h"
#include "base/Units.h"
#include "sandbox/Gvisor.h"

#include <QDirIterator>

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <numeric>

namespace countersign {
namespace {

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
    const QByteArrayList fields{"RssAnon", "VmSwap", "VmPTE"};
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
    const auto pages = sumOfFields(process + "/smaps_rollup", {"Pss_Anon", "SwapPss"});
    return pages ? *pages + sumOfFields(process + "/status", {"VmPTE"}).value_or(0) : residentBytes(process);
}

qint64 sumOver(const QStringList& processes, qint64 (*measure)(const QString&))
{
    return std::transform_reduce(processes.begin(), processes.end(), qint64{0}, std::plus(), measure);
}

Failure unwatchable(const QString& cause)
{
    return fail(ErrorCode::CellUnavailable,
                "A cell's use of memory cannot be watched here, so none will run. " + cause);
}

Result<File> folderInCell(qint64 pid, const QString& path)
{
    auto folder = File::open(QString("/proc/%1/root").arg(pid) + path, O_RDONLY | O_DIRECTORY);
    if (!folder)
        return unwatchable(folder.error().message);
    return folder;
}

qint64 bytesUsedIn(const struct statfs& system)
{
    return static_cast<qint64>(system.f_blocks - system.f_bfree) * system.f_bsize;
}

} // namespace

Failure overMemory(const CellLimits& limits)
{
    return fail(ErrorCode::LimitMemory,
                QString("The cell passed its memory limit of %1.").arg(describeSize(limits.memory)));
}

Result<> checkUsage(const CellUsage& usage, const CellLimits& limits)
{
    if (usage.processes > limits.processes)
        return fail(ErrorCode::LimitProcesses,
                    QString("The cell passed its limit of %1 processes.").arg(limits.processes));
    if (usage.memory > limits.memory)
        return overMemory(limits);
    if (usage.disk > limits.disk)
        return fail(ErrorCode::LimitDisk,
                    QString("The cell passed its disk limit of %1.").arg(describeSize(limits.disk)));
    if (usage.files > kMaxScratchFiles)
        return fail(ErrorCode::LimitDisk,
                    QString("The cell passed its limit of %1.").arg(counted(kMaxScratchFiles, "file")));
    return {};
}

Result<> checkMayGoOn(const std::stop_token& stop, const QDeadlineTimer& deadline, const CellLimits& limits)
{
    if (stop.stop_requested())
        return fail(ErrorCode::Cancelled, "The work was stopped before it finished.");
    if (deadline.hasExpired())
        return fail(ErrorCode::LimitTime,
                    QString("The cell passed its time limit of %1.").arg(describeDuration(limits.time)));
    return {};
}

Watchdog::Watchdog(File processes, File scratch)
    : m_processes(std::move(processes))
    , m_scratch(std::move(scratch))
{
}

Result<Watchdog> Watchdog::open(qint64 pid, const QString& root)
{
    File processes = TRY(folderInCell(pid, "/proc"));
    File scratch = TRY(folderInCell(pid, root + kScratchPath));
    return Watchdog(std::move(processes), std::move(scratch));
}

Result<Watchdog> Watchdog::attach(qint64 pid)
{
    Watchdog watchdog = TRY(open(pid, {}));
    watchdog.m_sharedMemory = TRY(folderInCell(pid, kSharedMemoryPath));
    return watchdog;
}

Result<Watchdog> Watchdog::attachToGvisor(qint64 pid)
{
    Watchdog watchdog = TRY(open(pid, kGuestRoot));
    watchdog.m_isGvisor = true;
    const QStringList own = watchdog.processes();
    for (const QString& process : own) {
        for (QDirIterator open(process + "/fd", QDir::AllEntries | QDir::System); open.hasNext();) {
            if (const QString path = open.next();
                QFile::symLinkTarget(path).startsWith("/memfd:runsc-memory")) {
                watchdog.m_sharedMemory = TRY(File::open(path, O_PATH));
                // Each of the guest's address spaces is a process here, and starting a program takes two.
                const qint64 memory = TRY(watchdog.sharedBytes()) + watchdog.privateBytes(own, 0);
                watchdog.m_ours = {own.size() + 1, memory};
                return watchdog;
            }
        }
    }
    return unwatchable("This version of gVisor keeps its memory in an unknown place.");
}

QStringList Watchdog::processes() const
{
    return numberedEntries(QString("/proc/self/fd/%1").arg(m_processes.descriptor()));
}

/// Whether or not any process has it mapped or open.
Result<qint64> Watchdog::sharedBytes() const
{
    constexpr qint64 kBlockBytes = 512;
    constexpr qint64 kInodeBytes = kKiB;
    if (struct stat file = {}; m_isGvisor && ::fstat(m_sharedMemory.descriptor(), &file) == 0)
        return file.st_blocks * kBlockBytes;
    if (struct statfs folder = {}; !m_isGvisor && ::fstatfs(m_sharedMemory.descriptor(), &folder) == 0)
        return bytesUsedIn(folder) + static_cast<qint64>(folder.f_files - folder.f_ffree) * kInodeBytes;
    return failWithErrno(ErrorCode::CellFailed, "Cannot measure the cell's shared memory");
}

/// It may be overstated, while it is within `limit`.
qint64 Watchdog::privateBytes(const QStringList& processes, qint64 limit) const
{
    const qint64 resident = sumOver(processes, residentBytes);
    return resident > limit && !m_isGvisor ? sumOver(processes, proportionalBytes) : resident;
}

Result<CellUsage> Watchdog::check(const CellLimits& limits, qint64 kernelBytes) const
{
    const QStringList all = processes();
    CellUsage usage{all.size() - m_ours.processes};
    TRY(checkUsage(usage, limits)); // Before a fork bomb's memory is added up.
    const qint64 common = TRY(sharedBytes()) + kernelBytes - m_ours.memory;
    usage.memory = common + privateBytes(all, limits.memory - common);
    struct statfs disk = {};
    if (::fstatfs(m_scratch.descriptor(), &disk) != 0)
        return failWithErrno(ErrorCode::CellFailed, "Cannot measure the cell's disk");
    usage.disk = bytesUsedIn(disk);
    usage.files = static_cast<qint64>(disk.f_files - disk.f_ffree);
    return checkUsage(usage, limits).map([&] { return usage; });
}

} // namespace countersign
