#include "agents/mcp/Outbox.h"

#include <algorithm>

namespace countersign::mcp {

namespace {

/// More than the resources that can be watched, so that only progress is ever dropped.
constexpr size_t kMaxWaitingMessages = 512;

} // namespace

void Outbox::post(const QJsonObject& message)
{
    const std::scoped_lock lock(m_mutex);
    if (std::find(m_waiting.begin(), m_waiting.end(), message) != m_waiting.end())
        return;
    if (m_waiting.size() == kMaxWaitingMessages)
        m_waiting.pop_front();
    m_waiting.push_back(message);
    m_posted.notify_one();
}

std::optional<QJsonObject> Outbox::take(Duration patience)
{
    std::unique_lock lock(m_mutex);
    if (!m_posted.wait_for(lock, patience, [this] { return !m_waiting.empty(); }))
        return std::nullopt;
    QJsonObject message = std::move(m_waiting.front());
    m_waiting.pop_front();
    return message;
}

} // namespace countersign::mcp
