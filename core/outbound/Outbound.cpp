#include "outbound/Outbound.h"

#include "platform/Descriptors.h"
#include "platform/Home.h"
#include "platform/Spawn.h"

#include <QFile>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace countersign {

namespace {

constexpr Duration kBetweenLooksAtPatience = 25ms;
constexpr size_t kMaxIdleLookers = 4;
constexpr size_t kMaxStuckLookers = 64;
static_assert(kMaxSetFiles < kMaxDescriptors);

Failure doesNotAnswer(const QString& path)
{
    return fail(ErrorCode::LimitTime, path + " does not answer. If it is on a network share, check that.");
}

} // namespace

Patience patienceWith(const QString& path, Duration longestSilence, const std::stop_token& stop)
{
    return [=](Duration silence) -> Result<> {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "The executor is stopping.");
        return silence > longestSilence ? doesNotAnswer(path) : Result<>();
    };
}

OutboundProcess::OutboundProcess(File socket)
    : m_descriptor(socket.descriptor())
    , m_stream(std::move(socket), [this] {
        return patience(Duration(m_silence.elapsed())).map([] { return kBetweenLooksAtPatience; });
    })
{
}

Result<Frame> OutboundProcess::exchangeFrames(const Frame& job)
{
    const auto inOurWords = [](const Error& error) {
        return error.code == ErrorCode::CellFailed
                   ? Error{ErrorCode::Internal, "countersign-outbound ended unexpectedly."}
                   : error;
    };
    m_silence.start();
    m_awaitsReply = true;
    TRY(m_stream.send(job).map_error(inOurWords));
    for (;;) {
        Frame frame = TRY(m_stream.receive().map_error(inOurWords));
        m_awaitsReply = frame.header.contains("progress") || frame.header.contains("gate");
        if (frame.header.contains("error"))
            return Failure(Error::fromJson(frame.header.value("error").toObject()));
        if (!m_awaitsReply)
            return frame;
        if (frame.header.contains("gate")) {
            if (!gate)
                return fail(ErrorCode::Internal,
                            "countersign-outbound asked for what its job has no need of.");
            TRY(gate());
            m_silence.start();
            TRY(m_stream.send({}).map_error(inOurWords));
        } else if (progress) {
            TRY(progress(frame));
        }
        m_silence.start();
    }
}

void OutboundProcess::askToStop() const
{
    ::shutdown(m_descriptor, SHUT_WR);
}

bool OutboundProcess::isStuck() const
{
    pollfd said{m_descriptor, POLLIN, 0};
    return m_awaitsReply && ::poll(&said, 1, 0) == 0;
}

Outbound::Outbound()
{
    std::ignore = launch(); // Whoever first needs it is told why, if this fails again.
}

Outbound::~Outbound()
{
    endLauncher();
}

Result<> Outbound::launch()
{
    endLauncher();
    auto [ours, theirs] = TRY(socketPair(SOCK_SEQPACKET));
    const File nowhere = TRY(File::open("/dev/null", O_WRONLY));
    m_launcher = TRY(spawnProgram({siblingProgram("countersign-outbound")}, theirs, nowhere, nowhere));
    m_orders = std::move(ours);
    return {};
}

void Outbound::endLauncher()
{
    m_orders = {};
    if (const pid_t pid = std::exchange(m_launcher, 0); pid > 0) {
        ::kill(pid, SIGKILL);
        TEMP_FAILURE_RETRY(::waitpid(pid, nullptr, 0));
    }
}

Result<std::unique_ptr<OutboundProcess>> Outbound::start(Patience patience, const std::vector<File>& contents)
{
    auto [ours, theirs] = TRY(socketPair());
    std::vector<int> handed{theirs.descriptor()};
    std::ranges::transform(contents, std::back_inserter(handed), &File::descriptor);
    if (const std::scoped_lock lock(m_mutex); !sendDescriptors(m_orders, handed)) {
        TRY(launch());
        TRY(sendDescriptors(m_orders, handed));
    }
    auto process = std::make_unique<OutboundProcess>(std::move(ours));
    process->patience = std::move(patience);
    return process;
}

Result<PathFacts> Outbound::look(const LookAtPath& job, const std::stop_token& stop)
{
    std::unique_ptr<OutboundProcess> looker;
    std::unique_lock lock(m_mutex);
    std::erase_if(m_stuckLookers, [](const auto& each) { return !each.second->isStuck(); });
    if (m_stuckLookers.contains(job.path))
        return doesNotAnswer(job.path);
    if (!m_idleLookers.empty()) {
        looker = std::move(m_idleLookers.back());
        m_idleLookers.pop_back();
    }
    lock.unlock();

    if (!looker)
        looker = TRY(start({}));
    looker->patience = patienceWith(job.path, kLookPatience, stop);
    auto facts = looker->ask(job);
    lock.lock();
    if (facts)
        m_lastSeen.insert(job.path, new PathFacts(*facts));
    if (facts && m_idleLookers.size() < kMaxIdleLookers)
        m_idleLookers.push_back(std::move(looker));
    else if (looker->isStuck() && m_stuckLookers.size() < kMaxStuckLookers)
        m_stuckLookers.try_emplace(job.path, std::move(looker));
    return facts;
}

std::optional<PathFacts> Outbound::recall(const QString& path)
{
    const std::scoped_lock lock(m_mutex);
    const PathFacts* seen = m_lastSeen.object(path);
    return seen ? std::optional(*seen) : std::nullopt;
}

} // namespace countersign
