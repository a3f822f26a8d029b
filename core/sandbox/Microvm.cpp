#include "sandbox/Microvm.h"

#include "base/Text.h"
#include "platform/Descriptors.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Process.h"
#include "sandbox/RemoteCell.h"
#include "sandbox/Watchdog.h"

#include <QFileInfo>
#include <QSysInfo>

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

namespace countersign {
namespace {

constexpr const char* kKvmPath = "/dev/kvm";

class Machine final : public Carrier {
public:
    Result<> start(const CellSpec& spec, File stream)
    {
        SocketPair console = TRY(socketPair());
        auto command = BubblewrapCommand::isolating(TRY(File::open("/dev/null", O_WRONLY)));
        command.addRuntime({}, {});
        command.words << "--disable-userns" << "--ro-bind" << kImagePath << kImagePath;
        if (spec.site.isolation == Isolation::Microvm)
            command.words << "--dev-bind" << kKvmPath << kKvmPath;
        command.words << "--remount-ro" << "/dev" << "--remount-ro" << "/" << "--" << "/usr/bin/prlimit"
                      << "--core=0" << "--" << machineCommand(spec);
        command.showImage(spec.site);
        m_console = std::move(console.ours);
        return m_process.start(command, stream, console.theirs);
    }

    bool mayFallSilent() const override { return false; }

    bool hasEnded() const override
    {
        pollfd closed{m_console.descriptor(), POLLRDHUP, 0};
        return ::poll(&closed, 1, 0) != 0;
    }

    Error causeOfLoss(const CellLimits& limits) const override
    {
        const QString said = QString::fromUtf8(takeWaitingBytes(m_console)).trimmed();
        if (said.contains("Out of memory"))
            return overMemory(limits).value();
        return {
            ErrorCode::CellFailed,
            ("Its virtual machine has stopped. " + visible(said.section('\n', 0, 5).simplified())).trimmed()};
    }

private:
    File m_console; ///< What QEMU and the guest's kernel say.
    UnprivilegedProcess m_process;
};

} // namespace

Result<> checkMachinesCanRun(Isolation isolation)
{
    const auto refuse = [](const QString& why) {
        return fail(ErrorCode::TaskNotPermitted,
                    "The policy asks for a virtual machine, and nothing was run. " + why);
    };
    if (QSysInfo::currentCpuArchitecture() != "x86_64")
        return refuse("Those are only for x86-64 machines.");
    // Root starts cells as nobody.
    const QFileInfo kvm(kKvmPath);
    const bool hasKvm = ::geteuid() == 0 ? kvm.permission(QFile::ReadOther | QFile::WriteOther)
                                         : kvm.isReadable() && kvm.isWritable();
    if (isolation == Isolation::Microvm && !hasKvm)
        return refuse("It needs KVM: /dev/kvm must exist, and the executor's user must be in the group kvm.");
    if (!QFileInfo(kQemuPath).isExecutable())
        return refuse("Install QEMU with: sudo apt install qemu-system-x86");
    return {};
}

QStringList machineCommand(const CellSpec& spec)
{
    const QString image = kImagePath;
    const bool hasKvm = spec.site.isolation == Isolation::Microvm;
    return {
        kQemuPath, "-accel", hasKvm ? "kvm" : "tcg,tb-size=256", "-cpu", hasKvm ? "host" : "Nehalem",
        // Debian's kernels find the devices by ACPI, and under emulation need the old timers.
        "-machine", "microvm,acpi=on,pit=on,pic=on,rtc=on", "-smp", "2", "-m",
        QString::number(memoryToCarry(spec) / kMiB + 1), "-nodefaults", "-no-user-config", "-no-reboot",
        "-display", "none", "-nic", "none", "-sandbox",
        "on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny", "-kernel",
        image + "/root/boot/vmlinuz", "-initrd", image + "/root/boot/initrd", "-append",
        "console=ttyS0 loglevel=2 panic=-1 reboot=t cryptomgr.notests tsc=reliable no_timer_check", "-drive",
        "id=image,if=none,format=raw,readonly=on,file.locking=off,file.filename=" + image + "/disk.squashfs",
        "-device", "virtio-blk-device,drive=image", "-chardev", "socket,id=console,fd=1", "-serial",
        "chardev:console",
        // A console's port would lose bytes when the executor is slow to read. A plain one waits.
        "-chardev", "socket,id=stream,fd=0", "-device", "virtio-serial-device,max_ports=2", "-device",
        "virtserialport,chardev=stream,nr=1"};
}

Result<std::unique_ptr<Cell>> startMachine(const CellSpec& spec, const std::stop_token& stop)
{
    SocketPair stream = TRY(socketPair());
    auto machine = std::make_unique<Machine>();
    TRY(machine->start(spec, std::move(stream.theirs)));
    return startRemoteCell(std::move(machine), std::move(stream.ours), spec, stop);
}

} // namespace countersign
