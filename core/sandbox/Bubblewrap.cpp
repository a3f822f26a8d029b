#include "sandbox/Bubblewrap.h"

#include "base/Limits.h"
#include "sandbox/Process.h"
#include "sandbox/Seccomp.h"

#include <QFileInfo>

#include <unistd.h>

#include <filesystem>

namespace countersign {
namespace {

constexpr qint64 kSpareThreads = 256;
constexpr qint64 kMaxOpenFiles = 1024;
constexpr qint64 kBrowserRoom = 4; // Times as many threads and open files.

/// What to put before the path of one of a cell's programs, for bubblewrap to find it.
QString sourceOfPrograms(const CellSite& site)
{
    return site.image && !site.isRemote() ? QString(kImagePath) + "/root" : QString();
}

} // namespace

KernelCaps KernelCaps::of(const CellLimits& limits, Guest guest)
{
    const qint64 room = guest == Guest::BrowserWithOwnSandbox ? kBrowserRoom : 1;
    return {limits.processes + room * kSpareThreads, room * kMaxOpenFiles};
}

QStringList cellEnvironment()
{
    // The last is for sanitizer builds, whose leak check needs ptrace, and which expect to be loaded first.
    return {"PATH=/usr/bin:/bin",
            "HOME=/tmp",
            "LANG=C.UTF-8",
            "PYTHONUNBUFFERED=1",
            "OPENBLAS_NUM_THREADS=1",
            "MPLBACKEND=agg",
            "USER=cell",
            "ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0"};
}

BubblewrapCommand BubblewrapCommand::isolating(File info, const CellSite& site)
{
    BubblewrapCommand command;
    command.isRemote = site.isRemote();
    // Linux gives no fresh /proc where a container has parts of its own covered.
    const QStringList processes
        = site.cluster ? QStringList{"--bind", "/proc", "/proc"} : QStringList{"--proc", "/proc"};
    command.words << kBubblewrapPath
                  << QString("--unshare-all --unshare-user --cap-drop ALL --uid 1000 "
                             "--gid 1000 --hostname cell --die-with-parent --as-pid-1")
                         .split(' ')
                  << processes << "--dev" << "/dev" << "--info-fd";
    command.words << command.handOver(std::move(info));
    return command;
}

void BubblewrapCommand::addRuntime(const QString& root, const CellSite& site)
{
    const QString source = sourceOfPrograms(site);
    words << "--ro-bind" << source + "/usr" << root + "/usr";
    for (const char* path : {"/usr/local", "/usr/src"}) { // Where a site keeps files of its own.
        if (QFileInfo(site.root() + path).isDir())
            words << "--tmpfs" << root + path << "--remount-ro" << root + path;
    }
    for (const char* path : {"/bin", "/lib", "/lib64", "/sbin"}) {
        std::error_code isNoLink;
        if (const auto target
            = std::filesystem::read_symlink(QString(site.root() + path).toStdString(), isNoLink);
            !isNoLink)
            words << "--symlink" << target.c_str() << root + path;
        else
            words << "--ro-bind-try" << source + path << root + path;
    }
    for (const char* path : {"/etc/alternatives", "/etc/ld.so.cache", "/etc/fonts", "/etc/matplotlibrc"})
        words << "--ro-bind-try" << source + path << root + path;
}

void BubblewrapCommand::showImage(const CellSite& site)
{
    if (site.image && ::geteuid() == 0)
        imageFolder = site.image->folder;
    else if (site.image)
        words = QStringList{kBubblewrapPath, "--unshare-user",   "--die-with-parent", "--dev-bind", "/", "/",
                            "--ro-bind",     site.image->folder, kImagePath,          "--"}
                + words;
}

Result<> BubblewrapCommand::addCellFiles(const QString& root, const CellSpec& spec)
{
    addRuntime(root, spec.site);
    if (!spec.lentFolder.isEmpty())
        words << "--ro-bind" << spec.lentFolder << root + kLentPath;
    if (spec.runsOthersPrograms) {
        for (const char* path :
             {"/etc/libreoffice", "/var/lib/libreoffice", "/var/cache/fontconfig", "/etc/mime.types"})
            words << "--ro-bind-try" << sourceOfPrograms(spec.site) + path << root + path;
        TRY(addText(root + "/etc/passwd", "cell:x:1000:1000::/tmp:/bin/sh\n"));
        TRY(addText(root + "/etc/group", "cell:x:1000:\n"));
        TRY(addText(root + "/etc/hosts", "127.0.0.1 localhost cell\n"));
    }
    // Some libraries load the system's authorities whatever the environment says, and fail if there are none.
    words << "--symlink" << "/cell/authority.pem" << root + "/etc/ssl/certs/ca-certificates.crt";
    // A little over the limit, so that the watchdog can tell a cell that passed it from one that met it.
    words << "--size" << QString::number(spec.limits.disk + 64 * kKiB) << "--tmpfs" << root + kScratchPath;
    words << "--dir" << root + kScratchPath + "/tmp";
    words << "--dir" << root + kWorkPath + "/outputs";
    if (spec.takesInputsLater)
        words << "--ro-bind" << kInputHatch << root + kWorkPath + "/inputs";
    else
        TRY(addReadOnlyFolder(root + kWorkPath + "/inputs", spec.inputs, "0444"));
    return addReadOnlyFolder(root + "/cell", spec.programs, "0555");
}

Result<> BubblewrapCommand::addReadOnlyFolder(const QString& folder, const std::vector<CellFile>& files,
                                              const QString& mode)
{
    words << "--tmpfs" << folder;
    for (const CellFile& file : files) {
        const QString descriptor = handOver(TRY(reopened(*file.content)));
        words << "--perms" << mode << "--file" << descriptor << folder + '/' + file.name;
    }
    words << "--remount-ro" << folder;
    return {};
}

Result<> BubblewrapCommand::addSharedMemory(const CellLimits& limits)
{
    // Well over the limit, so that the watchdog names the cause before a full folder kills with SIGBUS.
    words << "--size" << QString::number(2 * limits.memory) << "--tmpfs" << kSharedMemoryPath;
    // To map the real one is to make anonymous shared memory, by a call that no filter can tell from others.
    words << "--dev-bind" << "/dev/full" << "/dev/zero";
    const QByteArray library = "/etc/shared_memory.so";
    TRY(addText(library, resourceFile(kSharedMemoryLibrary)));
    return addText("/etc/ld.so.preload", library);
}

Result<> BubblewrapCommand::addText(const QString& path, const QByteArray& content)
{
    const QString descriptor = handOver(TRY(reopened(TRY(File::inMemory(content)))));
    words << "--perms" << "0444" << "--file" << descriptor << path;
    return {};
}

void BubblewrapCommand::addInputHatch(File info)
{
    words = QStringList{kBubblewrapPath,
                        "--unshare-user",
                        "--die-with-parent",
                        "--dev-bind",
                        "/",
                        "/",
                        "--tmpfs",
                        kInputHatch,
                        "--info-fd",
                        handOver(std::move(info)),
                        "--"}
            + words;
}

QString BubblewrapCommand::handOver(File file)
{
    const int own = descriptors.emplace_back(std::move(file)).descriptor();
    return QString::number(isRemote ? kFirstRemoteDescriptor + std::ssize(descriptors) - 1 : own);
}

Result<BubblewrapCommand> namespaceCommand(const CellSpec& spec, File info)
{
    auto command = BubblewrapCommand::isolating(std::move(info), spec.site);
    QStringList& words = command.words;
    // In a Pod that setting cannot be written. The filter forbids them too.
    if (spec.guest != Guest::BrowserWithOwnSandbox && !spec.site.cluster)
        words << "--disable-userns";
    for (const QString& variable : cellEnvironment())
        words << "--setenv" << variable.section('=', 0, 0) << variable.section('=', 1);
    TRY(command.addCellFiles({}, spec));
    words << "--symlink" << QString(kScratchPath) + "/tmp" << "/tmp";
    TRY(command.addSharedMemory(spec.limits));
    words << "--remount-ro" << "/dev" << "--remount-ro" << "/" << "--chdir" << kWorkPath;
    const QString filter
        = command.handOver(TRY(reopened(TRY(compileSeccompFilter(spec.guest, spec.site.isolation)))));

    // Set inside the cell's user namespace, the cap on threads counts this cell alone.
    const KernelCaps caps = KernelCaps::of(spec.limits, spec.guest);
    words << "--seccomp" << filter << "--" << "/usr/bin/prlimit" << QString("--nproc=%1").arg(caps.threads)
          << QString("--nofile=%1").arg(caps.openFiles) << "--core=0" << "--nice=0" << "--" << spec.command;
    return command;
}

} // namespace countersign
