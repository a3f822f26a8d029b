#include "sandbox/RemoteCell.h"

#include "crypto/Keys.h"
#include "platform/FrameStream.h"
#include "sandbox/Bubblewrap.h"
#include "sandbox/Watchdog.h"

#include <QDeadlineTimer>
#include <QJsonArray>

#include <ranges>

namespace countersign {
namespace {

constexpr Duration kCarrierStartTime = 3min; // Under emulation, on a busy machine.
constexpr Duration kBetweenPings = 4s;
constexpr Duration kLongestSilence = 15s;
constexpr Duration kSparePatience = 2s;
constexpr Duration kHostPatience = 1min;
constexpr qsizetype kEntropyBytes = 64;

class RemoteCell final : public Cell {
public:
    RemoteCell(std::unique_ptr<Carrier> carrier, File stream)
        : m_carrier(std::move(carrier))
        , m_stream(std::move(stream), [this] { return watch(); })
    {
    }

    Result<> start(const CellSpec& spec)
    {
        m_limits = spec.limits;
        m_limits.time = kCarrierStartTime;
        m_deadline.setRemainingTime(kCarrierStartTime);
        TRY(awaitFromHost("host.hello"));
        TRY(transmit({{}, resourceFile("cell/cell_host.py")}));
        TRY(awaitFromHost("host.hello"));

        CellSpec walled = spec;
        walled.takesInputsLater = true;
        const BubblewrapCommand command = TRY(namespaceCommand(walled, {}));
        for (const File& file : command.descriptors | std::views::drop(1))
            TRY(transmit({{{"op", "host.file"}}, TRY(file.readAt(0, file.size()))}));
        const bool mayFallSilent = m_carrier->mayFallSilent();
        TRY(transmit({{{"op", "host.start"},
                       {"command", toJsonArray(command.words)},
                       {"first_descriptor", kFirstRemoteDescriptor},
                       {"time", static_cast<double>(systemTime().time_since_epoch() / 1ms) / 1000},
                       {"patience", mayFallSilent ? qint64{kHostPatience / 1s} : 0}},
                      randomBytes(kEntropyBytes)}));
        if (mayFallSilent)
            m_nextPing.setRemainingTime(kBetweenPings);
        TRY(addInputs(spec.inputs));
        TRY(receive());
        renewLimits(spec.limits);
        return {};
    }

    Result<> send(const Frame& frame) override
    {
        TRY(tellLimits());
        return transmit(frame);
    }

    Result<Frame> receive() override { return TRY(receiveUnless({})).value_or(Frame()); }

    Result<std::optional<Frame>> receiveUnless(const File& bell) override
    {
        TRY(tellLimits());
        for (;;) {
            std::optional<Frame> frame = TRY(hear(bell));
            if (!frame || !frame->text("op").startsWith("host."))
                return frame;
        }
    }

    void renewLimits(const CellLimits& limits) override
    {
        m_limits = limits;
        m_deadline.setRemainingTime(limits.time, Qt::PreciseTimer);
        m_hasNewLimits = true;
    }

    void obey(const std::stop_token& stop) override
    {
        m_stop = stop;
        m_onStop.emplace(stop, [this] { m_stream.alert(); });
    }

    Result<> addInputs(const std::vector<CellFile>& inputs) override
    {
        m_deadline.setRemainingTime(kCarrierStartTime);
        for (const CellFile& input : inputs) {
            for (qint64 sent = 0, last = kChunkBytes; last == kChunkBytes; sent += last) {
                const QByteArray piece = TRY(input.content->readAt(sent, kChunkBytes));
                last = piece.size();
                TRY(transmit(
                    {{{"op", "host.input"}, {"name", input.name}, {"last", last < kChunkBytes}}, piece}));
            }
        }
        return {};
    }

    bool hasEnded() const override { return m_loss || m_carrier->hasEnded(); }

    Result<> tend() override
    {
        if (!m_carrier->mayFallSilent())
            return {};
        m_deadline.setRemainingTime(kSparePatience);
        m_nextPing.setRemainingTime(0);
        return awaitFromHost("host.pong");
    }

private:
    Result<> awaitFromHost(const QString& op)
    {
        while (TRY(hear({})).value_or(Frame()).text("op") != op) {
        }
        return {};
    }

    Result<> tellLimits()
    {
        if (!std::exchange(m_hasNewLimits, false))
            return {};
        return transmit({{{"op", "host.limits"},
                          {"limits", QJsonObject{{"processes", m_limits.processes},
                                                 {"memory", m_limits.memory},
                                                 {"disk", m_limits.disk},
                                                 {"files", kMaxScratchFiles}}}}});
    }

    Result<> transmit(const Frame& frame)
    {
        if (m_loss)
            return Failure(*m_loss);
        m_wait = Wait::ToSend;
        m_stall.setRemainingTime(kLongestSilence);
        return m_stream.send(frame).map_error([this](const Error& error) { return explained(error); });
    }

    /// The next frame, whoever it is for.
    Result<std::optional<Frame>> hear(const File& bell)
    {
        for (;;) {
            if (m_nextPing.hasExpired()) {
                m_nextPing.setRemainingTime(kBetweenPings);
                TRY(transmit({{{"op", "host.ping"}}}));
                ++m_unansweredPings;
            }
            if (m_loss)
                return Failure(*m_loss);
            m_wait = Wait::ToHear;
            auto heard = m_stream.receiveUnless(bell);
            if (heard && *heard)
                return takeNote(**heard).map([&] { return *heard; });
            if (heard)
                return heard;
            if (heard.error().code != kTimeToPing)
                return Failure(explained(heard.error()));
        }
    }

    Result<> takeNote(const Frame& frame)
    {
        m_unansweredPings = 0;
        if (frame.text("op") == "host.usage")
            return checkUsage({frame.number("processes"), frame.number("memory"), frame.number("disk"),
                               frame.number("files")},
                              m_limits);
        if (frame.text("op") != "host.ended")
            return {};
        m_loss = Error{
            ErrorCode::CellFailed,
            ("The cell ended unexpectedly. " + QString::fromUtf8(frame.body.left(2 * kKiB))).trimmed()};
        return Failure(*m_loss);
    }

    Error explained(const Error& error)
    {
        return error.code == ErrorCode::CellFailed ? m_loss.emplace(m_carrier->causeOfLoss(m_limits)) : error;
    }

    Result<Duration> watch() const
    {
        TRY(checkMayGoOn(m_stop, m_deadline, m_limits));
        const QDeadlineTimer next = !m_carrier->mayFallSilent() ? m_deadline
                                    : m_wait == Wait::ToSend    ? m_stall
                                                                : m_nextPing;
        if (!next.hasExpired())
            return std::min<Duration>(Duration(std::min(next, m_deadline).remainingTime()) + 1ms, 1h);
        const bool isSilent = m_wait == Wait::ToSend || m_unansweredPings * kBetweenPings >= kLongestSilence;
        return fail(isSilent ? ErrorCode::CellFailed : kTimeToPing, {});
    }

    /// It breaks off a wait, and goes no further than `hear`.
    static constexpr ErrorCode kTimeToPing = ErrorCode::LimitBusy;
    enum class Wait : std::uint8_t { ToSend, ToHear };

    std::unique_ptr<Carrier> m_carrier;
    FrameStream m_stream;
    std::stop_token m_stop;
    std::optional<std::stop_callback<std::function<void()>>> m_onStop;
    CellLimits m_limits;
    bool m_hasNewLimits = false;
    Wait m_wait = Wait::ToHear;
    QDeadlineTimer m_deadline;
    QDeadlineTimer m_stall;
    QDeadlineTimer m_nextPing{QDeadlineTimer::Forever};
    int m_unansweredPings = 0;
    std::optional<Error> m_loss;
};

} // namespace

qint64 memoryToCarry(const CellSpec& spec)
{
    constexpr qint64 kCarrierBytes = 320 * kMiB;
    return spec.limits.memory + spec.limits.disk
           + (spec.takesInputsLater ? kSpareInputBytes : spec.inputBytes()) + kCarrierBytes;
}

Result<std::unique_ptr<Cell>> startRemoteCell(std::unique_ptr<Carrier> carrier, File stream,
                                              const CellSpec& spec, const std::stop_token& stop)
{
    auto cell = std::make_unique<RemoteCell>(std::move(carrier), std::move(stream));
    cell->obey(stop);
    if (const auto started = cell->start(spec); !started) {
        if (started.error().code == ErrorCode::Cancelled)
            return Failure(started.error());
        return fail(ErrorCode::CellUnavailable,
                    "A cell could not start, so nothing was run. " + started.error().message);
    }
    return cell;
}

} // namespace countersign
