#include "sandbox/Gvisor.h"

#include "base/Json.h"
#include "base/Limits.h"
#include "sandbox/Seccomp.h"

namespace countersign {
namespace {

/// Each of the guest's threads takes several of the host's.
constexpr qint64 kHostThreadsEach = 4;

QJsonObject scratchMount(const QString& folder, const QString& destination)
{
    return {{"type", "bind"},
            {"source", QString(kGuestRoot) + kScratchPath + folder},
            {"destination", destination},
            {"options", QJsonArray{"rbind", "rw"}}};
}

/// The OCI description. The root is read-only already, and runsc may not remount it to say so.
QJsonObject containerFor(const CellSpec& spec, const KernelCaps& caps)
{
    const QStringList confined{kPythonPath,
                               "-I",
                               "-S",
                               "-B",
                               "/cell/cell_confine.py",
                               QString::number(caps.threads),
                               QString::number(caps.openFiles)};
    QJsonArray namespaces;
    for (const char* kind : {"pid", "network", "mount", "ipc", "uts"})
        namespaces.append(QJsonObject{{"type", kind}});
    return {{"ociVersion", "1.0.0"},
            {"hostname", "cell"},
            {"root", QJsonObject{{"path", kGuestRoot}}},
            {"process", QJsonObject{{"args", toJsonArray(confined + spec.command)},
                                    {"env", toJsonArray(cellEnvironment())},
                                    {"cwd", kWorkPath},
                                    {"user", QJsonObject{{"uid", 0}, {"gid", 0}}},
                                    {"noNewPrivileges", true}}},
            {"mounts", QJsonArray{QJsonObject{{"type", "proc"}, {"source", "proc"}, {"destination", "/proc"}},
                                  scratchMount({}, kScratchPath),
                                  // Or runsc would put one of its own there, outside the disk limit.
                                  scratchMount("/tmp", "/tmp")}},
            {"linux", QJsonObject{{"namespaces", namespaces}}}};
}

} // namespace

Result<BubblewrapCommand> gvisorCommand(const CellSpec& spec, File info)
{
    const KernelCaps caps = KernelCaps::of(spec.limits, spec.guest);
    const File confinement = TRY(File::inMemory(resourceFile("cell/cell_confine.py")));
    const File filter = TRY(compileSeccompFilter(spec.guest, spec.site.isolation));
    const File container = TRY(File::inMemory(compactJson(containerFor(spec, caps))));
    CellSpec guest = spec;
    guest.programs.insert(guest.programs.end(), {{"cell_confine.py", &confinement}, {"filter.bpf", &filter}});

    auto command = BubblewrapCommand::isolating(std::move(info));
    command.addRuntime({}, {});
    TRY(command.addCellFiles(kGuestRoot, guest));
    TRY(command.addReadOnlyFolder("/bundle", {{"config.json", &container}}, "0444"));
    for (const char* path : {"/proc", "/dev", "/sys", "/tmp"})
        command.words << "--dir" << QString(kGuestRoot) + path;
    // Newer versions would write an overlay to the root, and keep spare processes that count as the guest's.
    command.words << "--size" << QString::number(kMiB) << "--tmpfs" << "/tmp" << "--remount-ro" << "/" << "--"
                  << "/usr/bin/prlimit" << QString("--nproc=%1").arg(kHostThreadsEach * caps.threads)
                  << "--core=0"
                  << "--" << kRunscPath
                  << QString("--rootless --root /tmp/state --network none --ignore-cgroups --overlay2 none "
                             "--platform ptrace --file-access-mounts exclusive run --bundle /bundle cell")
                         .split(' ');
    return command;
}

} // namespace countersign
