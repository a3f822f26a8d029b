#pragma once

#include "outbound/Jobs.h"
#include "platform/FrameStream.h"

#include <QCache>
#include <QElapsedTimer>

#include <map>
#include <mutex>
#include <stop_token>

namespace countersign {

/// Is asked, again and again, whether to go on waiting for a process that has been silent for so long.
using Patience = std::function<Result<>(Duration silence)>;

/// Gives up on `path` after that much silence, or when asked to stop.
Patience patienceWith(const QString& path, Duration longestSilence, const std::stop_token& stop);

/// One process of countersign-outbound, for one thread at a time. It ends with this object, as soon as the
/// kernel lets it, and nobody waits for that.
class OutboundProcess {
public:
    explicit OutboundProcess(File socket);
    Q_DISABLE_COPY_MOVE(OutboundProcess)

    Patience patience;
    Gate gate; ///< For SendDelivery.
    std::function<Result<>(const Frame&)> progress; ///< For FetchUrl. An error from it gives up on the job.

    template <class Job>
    Result<typename Job::Reply> ask(const Job& job, const QByteArray& body = {})
    {
        return decode<typename Job::Reply>(TRY(exchange(job, body)).header.value("result"));
    }

    /// The same, for a reply that has a body.
    template <class Job>
    Result<Frame> exchange(const Job& job, const QByteArray& body = {})
    {
        return exchangeFrames({{{"job", Job::kName}, {"with", encode(job)}}, body});
    }

    /// From any thread. It breaks off what it still can, and says how that ended.
    void askToStop() const;
    /// Whether it has replied to its last job, and so can take another.
    bool isFree() const { return !m_awaitsReply; }
    /// Whether a job that was given up on has still not ended.
    bool isStuck() const;

private:
    Result<Frame> exchangeFrames(const Frame& job);

    int m_descriptor;
    FrameStream m_stream;
    QElapsedTimer m_silence;
    bool m_awaitsReply = false;
};

/// The executor's way to anything that could hang or be answered by a stranger: a server, a destination, or a
/// path that someone has named. Each is reached by a process that holds none of the executor's keys, and can
/// be abandoned. Safe on any thread.
class Outbound {
public:
    /// A share that is silent for longer is taken not to be answering.
    static constexpr Duration kLookPatience = 3s;

    Outbound();
    ~Outbound();
    Q_DISABLE_COPY_MOVE(Outbound)

    /// `contents` are the only stored files that it may read.
    Result<std::unique_ptr<OutboundProcess>> start(Patience patience, const std::vector<File>& contents = {});
    /// Fails at once while an earlier look at that path is stuck.
    Result<PathFacts> look(const LookAtPath& job, const std::stop_token& stop);
    /// What the latest look at that path to be answered found, if it is remembered.
    std::optional<PathFacts> recall(const QString& path);

private:
    Result<> launch();
    void endLauncher();

    std::mutex m_mutex;
    pid_t m_launcher = 0; ///< It forks each process, which is far quicker than starting a program.
    File m_orders;
    std::vector<std::unique_ptr<OutboundProcess>> m_idleLookers;
    std::map<QString, std::unique_ptr<OutboundProcess>> m_stuckLookers; ///< By path.
    QCache<QString, PathFacts> m_lastSeen{4096};
};

} // namespace countersign
