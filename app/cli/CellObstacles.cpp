#include "CellObstacles.h"

#include "platform/Home.h"
#include "sandbox/BackEnds.h"

#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <QRegularExpression>

#include <sys/syscall.h>
#include <unistd.h>

namespace countersign::cli {

namespace {

constexpr int kSystemctlPatienceMs = 10'000;

/// A setting of systemd's that can stop cells.
struct Restriction {
    const char* setting;
    const char* needed; ///< The words that its value must allow.
    const char* effect;
    const char* symptom = nullptr; ///< What bubblewrap then says, if it is the one to fail.
};

constexpr Restriction kOpenat2{"RestrictSUIDSGID", "no",
                               "refuses the system call openat2, which bubblewrap 0.12 needs"};
constexpr Restriction kNamespaces{"RestrictNamespaces", "user mnt pid net ipc uts cgroup",
                                  "refuses a kind of namespace that cells are built from"};
constexpr std::array kRestrictions{
    kOpenat2,
    kNamespaces,
    Restriction{"DynamicUser", "no", "turns RestrictSUIDSGID on"},
    Restriction{"ProtectKernelTunables", "no", "makes /proc/sys read-only", "/proc/sys/.*Read-only"},
    Restriction{"ProcSubset", "all", "hides /proc/sys", "/proc/sys/.*No such file"},
    Restriction{"ProtectHostname", "no", "refuses a cell a host name of its own", "set hostname"},
    Restriction{"RestrictAddressFamilies", "AF_UNIX AF_INET AF_NETLINK",
                "refuses a kind of socket that cells need", "Address family not supported"},
    Restriction{"SystemCallFilter",
                "mount umount2 pivot_root chroot unshare setns openat2 sethostname seccomp mincore ptrace",
                "refuses a system call that cells need", "(make / slave|pivot_root): Operation not"},
    Restriction{"MemoryDenyWriteExecute", "no", "stops the compilers in Chromium, Node.js and gVisor"}};

QString kernelText(const QString& path)
{
    QFile file("/proc/" + path);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()).trimmed() : QString();
}

bool mentions(const QString& text, const char* pattern)
{
    return pattern != nullptr && text.contains(QRegularExpression(pattern));
}

bool isInService()
{
    return mentions(kernelText("self/cgroup"), R"(:/system\.slice/.*\.service)");
}

bool isOpenat2Refused()
{
    // Where the call is let through, the kernel finds fault with these arguments.
    return ::syscall(SYS_openat2, -1, nullptr, nullptr, 0) < 0 && (errno == ENOSYS || errno == EPERM);
}

QString blame(const Restriction& restriction)
{
    if (isInService())
        return QString("The service's %1 %2. %3")
            .arg(restriction.setting, restriction.effect, remedyForService());
    return QString("Something here %1, as systemd's %2 does. Lift that from whatever started this program.")
        .arg(restriction.effect, restriction.setting);
}

QString remedyForAppArmor()
{
    const QString profile = QDir::cleanPath(siblingProgram("../share/countersign/countersign.apparmor"));
    if (!QFileInfo::exists(profile))
        return "AppArmor restricts user namespaces. For a checkout, packaging/demo.sh writes a profile that "
               "allows them, and says how to load it.";
    return QString("AppArmor restricts user namespaces. Load Countersign's profile: sudo cp '%1' %2 && "
                   "sudo apparmor_parser -r %2")
        .arg(profile, "/etc/apparmor.d/countersign");
}

std::optional<QString> remedyForNamespaces(const QString& said)
{
    const auto raise = [](const QString& setting) {
        return QString("Allow user namespaces: echo %1 | sudo tee /etc/sysctl.d/60-countersign.conf && sudo "
                       "sysctl --system")
            .arg(setting);
    };
    if (kernelText("sys/kernel/unprivileged_userns_clone") == "0")
        return raise("kernel.unprivileged_userns_clone=1");
    if (kernelText("sys/user/max_user_namespaces") == "0")
        return raise("user.max_user_namespaces=16384");
    // AppArmor lets the namespace be made, and then withholds its capabilities.
    if (kernelText("sys/kernel/apparmor_restrict_unprivileged_userns") == "1"
        && mentions(said, "uid map|RTM_NEWADDR|Permission denied"))
        return remedyForAppArmor();
    if (isInService() && mentions(said, "mount proc"))
        return "Part of /proc is covered, as by the service's ProtectKernelLogs or ProtectKernelTunables. "
               + remedyForService();
    if (isInService() && mentions(said, "No permissions to create"))
        return blame(kNamespaces);
    if (QFileInfo::exists("/.dockerenv") || QFileInfo::exists("/run/.containerenv"))
        return "This is a container, and those usually forbid nested namespaces. Use a virtual machine.";
    return std::nullopt;
}

/// As systemctl shows it, a value lists what is allowed, or after a "~" what is not. "no" restricts nothing.
bool withholds(const QString& value, const QString& needed)
{
    if (value.isEmpty() || value == "no")
        return false;
    const bool listsRefusals = value.startsWith('~');
    const QStringList listed = value.mid(listsRefusals ? 1 : 0).split(' ');
    return std::ranges::any_of(needed.split(' '),
                               [&](const QString& word) { return listed.contains(word) == listsRefusals; });
}

} // namespace

QString remedyForCells(const QString& said)
{
    if (!checkAvailable({}))
        return "Run: sudo apt install bubblewrap";
    if (!QFileInfo(kPythonPath).isExecutable())
        return "Run: sudo apt install python3";
    for (const Restriction& restriction : kRestrictions) {
        if (mentions(said, restriction.symptom))
            return blame(restriction);
    }
    if (mentions(said, "namespace|uid map|RTM_NEWADDR|mount proc")) {
        if (const auto remedy = remedyForNamespaces(said))
            return *remedy;
    } else if (mentions(said, "bwrap: .*(not implemented|not permitted)") && isOpenat2Refused()) {
        return blame(kOpenat2);
    }
    return "Cells need Linux 5.14, bubblewrap 0.8 and user namespaces, which a chroot never has. This shows "
           "what the kernel says: bwrap --unshare-all --ro-bind / / --proc /proc true";
}

std::optional<Result<>> checkServiceSettings()
{
    QProcess systemctl;
    systemctl.start("systemctl", {"show", "countersignd.service"});
    systemctl.waitForFinished(kSystemctlPatienceMs);
    QMap<QString, QString> settings;
    for (const QString& line : QString::fromUtf8(systemctl.readAllStandardOutput()).split('\n'))
        settings.insert(line.section('=', 0, 0), line.section('=', 1));
    if (settings.value("LoadState") != "loaded")
        return std::nullopt;

    QStringList faults;
    for (const Restriction& restriction : kRestrictions) {
        if (withholds(settings.value(restriction.setting), restriction.needed))
            faults << QString("Its %1 %2.").arg(restriction.setting, restriction.effect);
    }
    return faults.isEmpty() ? Result<>() : fail(ErrorCode::CellUnavailable, faults.join(' '));
}

QString remedyForService()
{
    return "See where that is set with: systemctl cat countersignd. Take it out, or install Countersign's "
           "own unit again. Then run: sudo systemctl daemon-reload && sudo systemctl restart countersignd";
}

} // namespace countersign::cli
