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

#include <array>
#include <thread>

namespace countersign {
namespace {

constexpr const char* kKvmPath = "/dev/kvm";

/// A guest counts the host's own ticks. To measure them itself it needs the processor undisturbed, and it
/// hangs if that fails.
qint64 ticksPerMillisecond()
{
#ifdef Q_PROCESSOR_X86_64
    static const qint64 rate = [] {
        const auto sample = [] {
            for (;;) {
                const auto before = std::chrono::steady_clock::now();
                const auto ticks = static_cast<qint64>(__builtin_ia32_rdtsc());
                if (std::chrono::steady_clock::now() - before < std::chrono::microseconds(20))
                    return std::pair(before, ticks);
            }
        };
        const auto [began, first] = sample();
        std::this_thread::sleep_for(100ms);
        const auto [ended, last] = sample();
        return qRound64(static_cast<double>(last - first)
                        / std::chrono::duration<double, std::milli>(ended - began).count());
    }();
    return rate;
#else
    return 0;
#endif
}

class Machine final : public Carrier {
public:
    Result<> start(const CellSpec& spec, File stream)
    {
        // A serial port writes each byte by itself, and a few hundred such writes fill a socket.
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK) != 0)
            return failWithErrno(ErrorCode::CellUnavailable, "Cannot start a virtual machine");
        m_console = File(ends[0]);
        const File console(ends[1]);
        auto command = BubblewrapCommand::isolating(TRY(File::open("/dev/null", O_WRONLY)));
        const QString streamDescriptor = command.handOver(std::move(stream));
        command.addRuntime({}, {});
        command.words << "--disable-userns" << "--ro-bind" << kImagePath << kImagePath;
        if (spec.site.isolation == Isolation::Microvm)
            command.words << "--dev-bind" << kKvmPath << kKvmPath;
        command.words << "--remount-ro" << "/dev" << "--remount-ro" << "/" << "--" << "/usr/bin/prlimit"
                      << "--core=0" << "--" << machineCommand(spec, streamDescriptor);
        command.showImage(spec.site);
        return m_process.start(command, TRY(File::open("/dev/null", O_RDONLY)), console);
    }

    bool mayFallSilent() const override { return false; }

    bool hasEnded() const override
    {
        pollfd closed{m_console.descriptor(), 0, 0};
        return ::poll(&closed, 1, 0) != 0;
    }

    Error causeOfLoss(const CellLimits& limits) const override
    {
        QByteArray bytes(2 * kKiB, '\0');
        bytes.truncate(::read(m_console.descriptor(), bytes.data(), static_cast<size_t>(bytes.size())));
        const QString said = QString::fromUtf8(bytes).trimmed();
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

QStringList machineCommand(const CellSpec& spec, const QString& streamDescriptor)
{
    const QString image = kImagePath;
    const bool hasKvm = spec.site.isolation == Isolation::Microvm;
    const std::vector<std::pair<QString, QString>> options{
        {"-accel", hasKvm ? "kvm" : "tcg,tb-size=256"},
        {"-cpu", hasKvm ? "host" : "Nehalem"},
        // Debian's kernels find the devices by ACPI, and under emulation need the old timers.
        {"-machine", "microvm,acpi=on,pit=on,pic=on,rtc=on"},
        {"-smp", "2"},
        {"-m", QString::number(memoryToCarry(spec) / kMiB + 1)},
        {"-display", "none"},
        {"-nic", "none"},
        {"-sandbox", "on,obsolete=deny,elevateprivileges=deny,spawn=deny,resourcecontrol=deny"},
        {"-kernel", image + "/root/boot/vmlinuz"},
        {"-initrd", image + "/root/boot/initrd"},
        {"-append", "console=ttyS0 loglevel=2 panic=-1 reboot=t cryptomgr.notests tsc=reliable "
                    "no_timer_check tsc_early_khz="
                        + QString::number(ticksPerMillisecond())},
        {"-serial", "stdio"},
        {"-drive", "id=image,if=none,format=raw,readonly=on,file.locking=off,file.filename=" + image
                       + "/disk.squashfs"},
        {"-device", "virtio-blk-device,drive=image"},
        // A console's port would lose bytes when the executor is slow to read. A plain one waits.
        {"-chardev", "socket,id=stream,fd=" + streamDescriptor},
        {"-device", "virtio-serial-device,max_ports=2"},
        {"-device", "virtserialport,chardev=stream,nr=1"}};
    QStringList words{kQemuPath, "-nodefaults", "-no-user-config", "-no-reboot"};
    for (const auto& [option, value] : options)
        words << option << value;
    return words;
}

Result<std::unique_ptr<Cell>> startMachine(const CellSpec& spec, const std::stop_token& stop)
{
    SocketPair stream = TRY(socketPair());
    auto machine = std::make_unique<Machine>();
    TRY(machine->start(spec, std::move(stream.theirs)));
    return startRemoteCell(std::move(machine), std::move(stream.ours), spec, stop);
}

} // namespace countersign
