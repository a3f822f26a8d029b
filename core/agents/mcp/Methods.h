#pragma once

#include "agents/mcp/Conversation.h"
#include "agents/mcp/Message.h"
#include "agents/mcp/ResourceWatch.h"

namespace countersign::mcp {

/// A request that is being answered.
struct Exchange {
    AgentLine& line;
    ResourceWatch& watch;
    Conversation& conversation;
    const Message& request;
    const Send& send; ///< For notifications that belong to this request.
    std::stop_token cancellation;
};

struct Method {
    enum class Revisions : std::uint8_t { Handshake, Stateless, All };
    enum class Pace : std::uint8_t {
        AtOnce, ///< It leaves the executor alone.
        OnWorker,
        UntilCancelled, ///< On a worker, and it is answered only if it fails.
    };

    const char* name;
    Revisions revisions;
    Pace pace;
    Answer<QJsonObject> (*answer)(const Exchange&);
};

/// Only one that the request's revision has.
Answer<const Method*> methodOf(const Message& request);

} // namespace countersign::mcp
