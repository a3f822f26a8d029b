#pragma once

#include "agents/mcp/Methods.h"

#include <QThreadPool>

#include <memory>

namespace countersign::mcp {

/// The Model Context Protocol, for one agent and any transport. Whatever needs the executor runs on other
/// threads, so that pings and cancellations are still heard, and nothing else touches it.
class Server {
public:
    explicit Server(AgentLine& line);

    /// `send` is given a request's notifications, and then its answer. There is no answer once the token that
    /// is returned says that the request was cancelled.
    std::stop_token take(const Message& message, const std::shared_ptr<Conversation>& conversation,
                         const Send& send);
    /// Returns once every call has been answered.
    void finish() { m_workers.waitForDone(); }

private:
    std::stop_token startWork(const Method& method, const Message& request,
                              const std::shared_ptr<Conversation>& conversation, const Send& send);

    AgentLine& m_line;
    ResourceWatch m_watch;
    QThreadPool m_workers;
};

} // namespace countersign::mcp
