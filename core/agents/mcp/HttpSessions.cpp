#include "agents/mcp/HttpSessions.h"

#include "base/Ids.h"

#include <algorithm>

namespace countersign::mcp {

namespace {

constexpr size_t kMaxHttpSessions = 256;

} // namespace

HttpSession HttpSessions::open()
{
    const auto unasked = std::make_shared<Outbox>();
    HttpSession session{
        newId("mcp").toLatin1(), unasked,
        std::make_shared<Conversation>([unasked](const QJsonObject& said) { unasked->post(said); })};
    const std::scoped_lock lock(m_mutex);
    if (m_sessions.size() == kMaxHttpSessions)
        m_sessions.pop_back();
    m_sessions.push_front(session);
    return session;
}

std::optional<HttpSession> HttpSessions::find(const QByteArray& id)
{
    const std::scoped_lock lock(m_mutex);
    const auto found = std::ranges::find(m_sessions, id, &HttpSession::id);
    if (found == m_sessions.end())
        return std::nullopt;
    m_sessions.splice(m_sessions.begin(), m_sessions, found);
    return *found;
}

void HttpSessions::close(const HttpSession& session)
{
    session.conversation->cancelAll();
    const std::scoped_lock lock(m_mutex);
    m_sessions.remove_if([&](const HttpSession& each) { return each.id == session.id; });
}

} // namespace countersign::mcp
