#pragma once

#include "agents/agentcore/AwsResponses.h"
#include "base/Digest.h"

#include <QHash>

#include <deque>
#include <future>
#include <mutex>

namespace countersign::agentcore {

/// AWS's clients try again by themselves, and must not start a second session or run code twice.
class IdempotencyCache {
public:
    using Work = std::function<Result<Response>()>;
    enum class Failures : std::uint8_t { Remembered, Forgotten };

    /// Does `work` unless a request with this key has done it, or is doing it: the answer is then that one's,
    /// and `waiting` is called until it comes. An empty key matches no other. `work` may change `failures`,
    /// once it has done something.
    Result<Response> run(
        const QByteArray& key, const Request& request, const Failures& failures, const Work& work,
        const std::function<void()>& waiting = [] {});

private:
    struct Entry {
        Digest request;
        std::shared_future<Result<Response>> answer; ///< Dropped, once later ones need the room.
    };
    void remember(const QByteArray& key, qint64 bytes);

    std::mutex m_mutex;
    QHash<QByteArray, Entry> m_entries;
    std::deque<QByteArray> m_ended; ///< From the oldest.
    std::deque<std::pair<QByteArray, qint64>> m_large; ///< The same, with their sizes.
    qint64 m_largeBytes = 0;
};

} // namespace countersign::agentcore
