#include "base/Limits.h"
#include "base/Units.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Process.h"
#include "sandbox/Watchdog.h"

#include <QDeadlineTimer>
#include <QJsonDocument>

#include <sys/socket.h>

namespace countersign {
namespace {

constexpr Duration kStartTime = 1min; // Large inputs are copied in meanwhile.
constexpr Duration kMeasureInterval = 10ms;
constexpr Duration kBrowserMeasureInterval = 100ms; // It has many processes, and no task's code.

struct SocketPair {
    File ours;
    File theirs;
};

Result<SocketPair> socketPair()
{
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return failWithErrno(ErrorCode::CellUnavailable, "Cannot make a cell's stream");
    return SocketPair{File(ends[0]), File(ends[1])};
}

QByteArray takeWaitingBytes(const File& socket)
{
    QByteArray bytes(2 * kKiB, '\0');
    bytes.truncate(
        ::recv(socket.descriptor(), bytes.data(), static_cast<size_t>(bytes.size()), MSG_DONTWAIT));
    return bytes;
}

Failure couldNotStart(const QString& said)
{
    QString message = "A cell could not start, so nothing was run. " + said.trimmed();
    if (said.contains("namespace") || said.contains("uid map") || said.contains("RTM_NEWADDR"))
        message += "\nCells need unprivileged user namespaces. The manual's page on cells says how to allow "
                   "them.";
    return fail(ErrorCode::CellUnavailable, message);
}

class NamespaceCell final : public Cell {
public:
    NamespaceCell(File socket, std::stop_token stop)
        : m_stream(std::move(socket), [this] { return watch(); })
        , m_stop(std::move(stop))
    {
    }

    Result<> start(const CellSpec& spec, File cellEnd)
    {
        SocketPair errors = TRY(socketPair());
        SocketPair info = TRY(socketPair());
        {
            const File input = std::move(cellEnd); // Closed here, so that the cell's death ends the stream.
            const BubblewrapCommand command = TRY(bubblewrapCommand(spec, std::move(info.theirs)));
            TRY(m_process.start(command.words, input, errors.theirs, command.descriptors));
        }

        renewLimits({.time = kStartTime});
        if (const auto ready = receive(); !ready) {
            if (ready.error().code == ErrorCode::Cancelled)
                return Failure(ready.error());
            return couldNotStart(QString::fromUtf8(takeWaitingBytes(errors.ours)));
        }
        const qint64 pid = QJsonDocument::fromJson(takeWaitingBytes(info.ours))["child-pid"].toInteger();
        m_watchdog = TRY(Watchdog::attach(pid, kScratchPath));
        if (spec.guest == Guest::BrowserWithOwnSandbox)
            m_measureInterval = kBrowserMeasureInterval;
        renewLimits(spec.limits);
        return {};
    }

    Result<> send(const Frame& frame) override { return m_stream.send(frame); }
    Result<Frame> receive() override { return m_stream.receive(); }
    Result<std::optional<Frame>> receiveUnless(const File& bell) override
    {
        return m_stream.receiveUnless(bell);
    }

    void renewLimits(const CellLimits& limits) override
    {
        m_limits = limits;
        m_deadline.setRemainingTime(limits.time, Qt::PreciseTimer);
    }

private:
    Result<> watch()
    {
        if (m_stop.stop_requested())
            return fail(ErrorCode::Cancelled, "The work was stopped before it finished.");
        if (m_deadline.hasExpired())
            return fail(
                ErrorCode::LimitTime,
                QString("The cell passed its time limit of %1.").arg(describeDuration(m_limits.time)));
        if (!m_watchdog || !m_nextMeasure.hasExpired())
            return {};
        const auto verdict = m_watchdog->check(m_limits);
        m_nextMeasure.setRemainingTime(m_measureInterval, Qt::PreciseTimer);
        return verdict;
    }

    UnprivilegedProcess m_process;
    FrameStream m_stream;
    std::stop_token m_stop;
    std::optional<Watchdog> m_watchdog;
    CellLimits m_limits;
    QDeadlineTimer m_deadline;
    QDeadlineTimer m_nextMeasure;
    Duration m_measureInterval = kMeasureInterval;
};

} // namespace

Result<std::unique_ptr<Cell>> startNamespaceCell(const CellSpec& spec, const std::stop_token& stop)
{
    SocketPair stream = TRY(socketPair());
    auto cell = std::make_unique<NamespaceCell>(std::move(stream.ours), stop);
    TRY(cell->start(spec, std::move(stream.theirs)));
    return cell;
}

} // namespace countersign
