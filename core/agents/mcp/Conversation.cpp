#include "agents/mcp/Conversation.h"

#include "base/Json.h"

namespace countersign::mcp {

Conversation::Conversation(Send unasked)
    : tell(std::move(unasked))
{
}

Conversation::~Conversation()
{
    cancelAll();
}

QByteArray Conversation::keyOfRequest(const QJsonValue& id)
{
    return compactJson({{"id", id}});
}

QByteArray Conversation::keyOfResource(const QString& uri)
{
    return compactJson({{"uri", uri}});
}

std::optional<std::stop_token> Conversation::begin(const QByteArray& key)
{
    const std::scoped_lock lock(m_mutex);
    const auto [entry, isNew] = m_underWay.try_emplace(key);
    return isNew ? std::optional(entry->second.get_token()) : std::nullopt;
}

void Conversation::end(const QByteArray& key, const std::stop_token& cancellation)
{
    const std::scoped_lock lock(m_mutex);
    if (!cancellation.stop_requested())
        m_underWay.erase(key);
}

void Conversation::cancel(const QByteArray& key)
{
    const std::scoped_lock lock(m_mutex);
    if (const auto found = m_underWay.find(key); found != m_underWay.end()) {
        found->second.request_stop();
        m_underWay.erase(found);
    }
}

void Conversation::cancelAll()
{
    const std::scoped_lock lock(m_mutex);
    for (auto& [key, source] : m_underWay)
        source.request_stop();
    m_underWay.clear();
}

} // namespace countersign::mcp
