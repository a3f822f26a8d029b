#pragma once

#include "agents/mcp/Conversation.h"
#include "agents/mcp/Outbox.h"

#include <list>
#include <memory>

namespace countersign::mcp {

/// A client's place between its requests, in the revisions with a handshake. It has nothing to do with a
/// task.
struct HttpSession {
    QByteArray id;
    std::shared_ptr<Outbox> unasked; ///< For its GET.
    std::shared_ptr<Conversation> conversation;
};

/// Few clients end their sessions, so the one that has gone unused for longest gives way to a new one.
class HttpSessions {
public:
    HttpSession open();
    /// This counts as a use.
    std::optional<HttpSession> find(const QByteArray& id);
    void close(const HttpSession& session);

private:
    std::mutex m_mutex;
    std::list<HttpSession> m_sessions; ///< From the latest used.
};

} // namespace countersign::mcp
