#include "sandbox/LocalCell.h"

#include "base/Limits.h"
#include "base/Units.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Cgroup.h"
#include "sandbox/Gvisor.h"
#include "sandbox/Process.h"
#include "sandbox/Watchdog.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QJsonDocument>

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace countersign {
namespace {

constexpr Duration kStartTime = 1min; // Large inputs are copied in meanwhile.
constexpr Duration kMeasureInterval = 10ms;
constexpr Duration kBrowserMeasureInterval = 100ms; // It has many processes, and no task's code.
constexpr Duration kIdleMeasureInterval = 250ms;
/// Between the limits and the kernel's cap, for a supervisor to hand over the files of a task that passed
/// them.
constexpr qint64 kSupervisorRoomBytes = 32 * kMiB;

Failure couldNotStart(const QString& said)
{
    QString message = "A cell could not start, so nothing was run. " + said.trimmed();
    if (said.contains("namespace") || said.contains("uid map") || said.contains("RTM_NEWADDR"))
        message += "\nCells need unprivileged user namespaces. To learn how to allow them here, run: "
                   "countersign doctor";
    else if (said.startsWith("bwrap: "))
        message += "\nTo learn why, run this on the executor's machine: countersign doctor";
    return fail(ErrorCode::CellUnavailable, message);
}

/// Both back ends stand in namespaces that bubblewrap builds. Under gVisor, those hold only gVisor itself.
class BubblewrapCell final : public LocalCell {
public:
    explicit BubblewrapCell(File socket)
        : m_stream(std::move(socket), [this] { return watch(); })
    {
    }

    Result<> start(const CellSpec& spec, File cellEnd)
    {
        const bool isGvisor = spec.site.isolation == Isolation::Gvisor;
        m_isInspector = spec.guest == Guest::Inspector && !isGvisor;
        SocketPair errors = TRY(socketPair());
        SocketPair info = TRY(socketPair());
        SocketPair hatchInfo = TRY(socketPair());
        TRY(m_cgroup.make());
        {
            const File input = std::move(cellEnd); // Closed here, so that the cell's death ends the stream.
            BubblewrapCommand command
                = TRY((isGvisor ? gvisorCommand : namespaceCommand)(spec, std::move(info.theirs)));
            if (spec.takesInputsLater)
                command.addInputHatch(std::move(hatchInfo.theirs));
            command.showImage(spec.site);
            TRY(m_process.start(command, input, errors.theirs, m_cgroup.entrance()));
        }

        renewLimits({.time = kStartTime});
        const auto ready = receive();
        if (!ready) {
            if (ready.error().code == ErrorCode::Cancelled)
                return Failure(ready.error());
            return couldNotStart(QString::fromUtf8(takeWaitingBytes(errors.ours)));
        }
        m_writesOnlyToScratch = ready->header["writes_only_to_scratch"].toBool(); // It has met no file yet.
        const auto pidFrom = [](const File& told) {
            return QJsonDocument::fromJson(takeWaitingBytes(told))["child-pid"].toInteger();
        };
        if (spec.takesInputsLater)
            m_hatch = TRY(File::open(QString("/proc/%1/root%2").arg(pidFrom(hatchInfo.ours)).arg(kInputHatch),
                                     O_PATH | O_DIRECTORY));
        const qint64 pid = pidFrom(info.ours);
        m_firstProcess = File(static_cast<int>(::syscall(SYS_pidfd_open, static_cast<pid_t>(pid), 0)));
        m_watchdog = TRY(isGvisor ? Watchdog::attachToGvisor(pid) : Watchdog::attach(pid));
        // Its inputs are in by now. Scratch files are memory too, and only the watchdog tells the two apart.
        TRY(m_cgroup.allowMore(spec.limits.memory + spec.limits.disk + kSupervisorRoomBytes));
        if (spec.guest == Guest::BrowserWithOwnSandbox)
            m_briefestInterval = kBrowserMeasureInterval;
        renewLimits(spec.limits);
        return {};
    }

    Result<> send(const Frame& frame) override
    {
        m_interval = m_briefestInterval; // It is being given work.
        m_nextMeasure = std::min(m_nextMeasure, QDeadlineTimer(m_interval, Qt::PreciseTimer));
        auto sent = m_stream.send(frame);
        return !sent && wasCapped() ? overMemory(m_limits) : sent;
    }

    Result<Frame> receive() override { return TRY(receiveUnless({})).value_or(Frame()); }

    Result<std::optional<Frame>> receiveUnless(const File& bell) override
    {
        if (m_heldBack)
            return std::exchange(m_heldBack, std::nullopt);
        auto heard = m_stream.receiveUnless(bell);
        if (!wasCapped())
            return heard;
        m_heldBack = heard.value_or(std::nullopt); // The limit is told first, since this may be its effect.
        return overMemory(m_limits);
    }

    void renewLimits(const CellLimits& limits) override
    {
        m_limits = limits;
        m_deadline.setRemainingTime(limits.time, Qt::PreciseTimer);
    }

    void obey(const std::stop_token& stop) override
    {
        m_stop = stop;
        m_onStop.emplace(stop, [this] { m_stream.alert(); });
    }

    Result<> addInputs(const std::vector<CellFile>& inputs) override
    {
        const File hatch = std::exchange(m_hatch, {});
        for (const CellFile& input : inputs)
            TRY(copyForChild(*input.content, hatch, input.name));
        return {};
    }

    bool borrowsFiles() const override { return m_isInspector; }

    /// Through /proc, a cell can open again whatever it is lent, as far as the file's mode and Landlock let
    /// it. Landlock has no hold on a file that is only in memory.
    Result<> lend(const File& file) override
    {
        struct stat facts = {};
        const bool isSafe = ::fstat(file.descriptor(), &facts) == 0
                            && ((facts.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0
                                || (m_writesOnlyToScratch && facts.st_nlink > 0));
        return m_stream.sendFile(m_isInspector && isSafe ? reopened(file).value_or(File()) : File());
    }

    bool hasEnded() const override
    {
        pollfd ended{m_firstProcess.descriptor(), POLLIN, 0};
        return ::poll(&ended, 1, 0) != 0;
    }

    const File& firstProcess() const override { return m_firstProcess; }
    const File& cgroupEntrance() const override { return m_cgroup.entrance(); }

private:
    /// Since this was last asked.
    bool wasCapped()
    {
        const qint64 times = m_cgroup.timesCapped();
        return std::exchange(m_timesCapped, times) < times;
    }

    Result<Duration> watch()
    {
        TRY(checkMayGoOn(m_stop, m_deadline, m_limits));
        if (m_watchdog && m_nextMeasure.hasExpired()) {
            if (wasCapped())
                return overMemory(m_limits);
            // One whose use stands still is looked at less and less often, so that idle sessions cost little.
            const CellUsage usage = TRY(m_watchdog->check(m_limits, m_cgroup.kernelBytes()));
            m_interval = std::exchange(m_usage, usage) == usage
                             ? std::clamp(m_interval * 5 / 4, m_briefestInterval, kIdleMeasureInterval)
                             : m_briefestInterval;
            m_nextMeasure.setRemainingTime(m_interval, Qt::PreciseTimer);
        }
        return m_watchdog ? Duration(std::min(m_nextMeasure, m_deadline).remainingTime())
                          : kIdleMeasureInterval;
    }

    Cgroup m_cgroup;
    qint64 m_timesCapped = 0;
    bool m_isInspector = false;
    bool m_writesOnlyToScratch = false;
    std::optional<Frame> m_heldBack;
    UnprivilegedProcess m_process;
    File m_firstProcess;
    File m_hatch; ///< The writable side of its inputs folder, until that has been filled.
    FrameStream m_stream;
    std::stop_token m_stop;
    std::optional<std::stop_callback<std::function<void()>>> m_onStop;
    std::optional<Watchdog> m_watchdog;
    CellLimits m_limits;
    CellUsage m_usage;
    QDeadlineTimer m_deadline;
    QDeadlineTimer m_nextMeasure;
    Duration m_briefestInterval = kMeasureInterval;
    Duration m_interval = kMeasureInterval;
};

} // namespace

Result<std::unique_ptr<LocalCell>> startLocalCell(const CellSpec& spec, const std::stop_token& stop)
{
    SocketPair stream = TRY(socketPair());
    auto cell = std::make_unique<BubblewrapCell>(std::move(stream.ours));
    cell->obey(stop);
    TRY(cell->start(spec, std::move(stream.theirs)));
    return cell;
}

} // namespace countersign
