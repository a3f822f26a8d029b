#include "sandbox/Bubblewrap.h"

#include "base/Limits.h"
#include "sandbox/Seccomp.h"

#include <QFileInfo>

#include <fcntl.h>

namespace countersign {
namespace {

constexpr const char* kBubblewrap = "/usr/bin/bwrap";
constexpr qint64 kSharedMemoryBytes = 16 * kMiB;
constexpr qint64 kSpareThreads = 256;
constexpr qint64 kMaxOpenFiles = 1024;
constexpr qint64 kBrowserRoom = 4; // Times as many threads and open files.

QStringList isolationOptions(Guest guest)
{
    QStringList words = QString("--unshare-all --unshare-user --cap-drop ALL --uid 1000 "
                                "--gid 1000 --hostname cell --die-with-parent --new-session --as-pid-1")
                            .split(' ');
    if (guest == Guest::Ordinary)
        words << "--disable-userns";
    // The last is for sanitizer builds, whose leak check needs ptrace.
    for (const QString& variable :
         QStringList{"PATH=/usr/bin:/bin", "HOME=/tmp", "LANG=C.UTF-8", "PYTHONUNBUFFERED=1",
                     "OPENBLAS_NUM_THREADS=1", "MPLBACKEND=agg", "ASAN_OPTIONS=detect_leaks=0"})
        words << "--setenv" << variable.section('=', 0, 0) << variable.section('=', 1);
    return words;
}

/// The distribution's programs and libraries, without the places where a site keeps files of its own.
QStringList runtimeOptions()
{
    QStringList words{"--ro-bind", "/usr", "/usr"};
    for (const char* path : {"/usr/local", "/usr/src"}) {
        if (QFileInfo(path).isDir())
            words << "--tmpfs" << path << "--remount-ro" << path;
    }
    for (const char* path : {"/bin", "/lib", "/lib64", "/sbin"}) {
        if (const QFileInfo entry(path); entry.isSymLink())
            words << "--symlink" << entry.symLinkTarget() << path;
        else
            words << "--ro-bind-try" << path << path;
    }
    for (const char* path : {"/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/matplotlibrc"})
        words << "--ro-bind-try" << path << path;
    return words << "--proc" << "/proc" << "--dev" << "/dev" << "--size"
                 << QString::number(kSharedMemoryBytes) << "--tmpfs" << "/dev/shm" << "--remount-ro"
                 << "/dev";
}

QString handOver(BubblewrapCommand& command, File file)
{
    return QString::number(command.descriptors.emplace_back(std::move(file)).descriptor());
}

/// Bubblewrap reads from a descriptor's offset, so it is given one of its own, at the start.
Result<File> reopened(const File& file)
{
    return File::open(QString("/proc/self/fd/%1").arg(file.descriptor()), O_RDONLY);
}

Result<> addReadOnlyFolder(BubblewrapCommand& command, const QString& folder,
                           const std::vector<CellFile>& files, const QString& mode)
{
    command.words << "--tmpfs" << folder;
    for (const CellFile& file : files) {
        const QString descriptor = handOver(command, TRY(reopened(*file.content)));
        command.words << "--perms" << mode << "--file" << descriptor << folder + '/' + file.name;
    }
    command.words << "--remount-ro" << folder;
    return {};
}

} // namespace

Result<BubblewrapCommand> bubblewrapCommand(const CellSpec& spec, File info)
{
    if (!QFileInfo(kBubblewrap).isExecutable())
        return fail(ErrorCode::CellUnavailable,
                    "Cells need bubblewrap. Install it with: sudo apt install bubblewrap");

    BubblewrapCommand command;
    QStringList& words = command.words;
    words << kBubblewrap << isolationOptions(spec.guest) << runtimeOptions();

    // A little over the limit, so that the watchdog can tell a cell that passed it from one that met it.
    const QString scratch = kScratchPath;
    words << "--size" << QString::number(spec.limits.disk + 64 * kKiB) << "--tmpfs" << scratch;
    words << "--dir" << scratch + "/tmp" << "--symlink" << scratch + "/tmp" << "/tmp";
    words << "--dir" << scratch + "/work/outputs" << "--chdir" << scratch + "/work";
    TRY(addReadOnlyFolder(command, scratch + "/work/inputs", spec.inputs, "0444"));
    TRY(addReadOnlyFolder(command, "/cell", spec.programs, "0555"));
    words << "--remount-ro" << "/";

    const File filter = TRY(compileSeccompFilter(spec.guest));
    const QString filterDescriptor = handOver(command, TRY(reopened(filter)));
    words << "--seccomp" << filterDescriptor << "--info-fd" << handOver(command, std::move(info));

    const qint64 room = spec.guest == Guest::Ordinary ? 1 : kBrowserRoom;
    // Set inside the cell's user namespace, the process limit counts this cell alone. It stops a fork bomb
    // between two looks by the watchdog.
    words << "--" << "/usr/bin/prlimit"
          << QString("--nproc=%1").arg(spec.limits.processes + room * kSpareThreads)
          << QString("--nofile=%1").arg(room * kMaxOpenFiles) << "--core=0" << "--" << spec.command;
    return command;
}

} // namespace countersign
