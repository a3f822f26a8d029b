#pragma once

#include "base/Time.h"

#include <QJsonObject>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace countersign::mcp {

/// Messages on their way from any thread to the one that has a client's connection, so that a slow client
/// holds up no other.
class Outbox {
public:
    /// One that is waiting already is not added again, and the oldest give way if nobody takes them.
    void post(const QJsonObject& message);
    std::optional<QJsonObject> take(Duration patience);

private:
    std::mutex m_mutex;
    std::condition_variable m_posted;
    std::deque<QJsonObject> m_waiting;
};

} // namespace countersign::mcp
