#pragma once

#include "agents/agentcore/AgentCoreService.h"
#include "agents/serving/Listener.h"

#include <QSemaphore>

namespace countersign::agentcore {

/// Amazon Bedrock AgentCore's wire API, for one agent.
class Server {
public:
    Server(Service& service, serving::Address address);

    /// Returns its URL. Connections are then taken while this thread's event loop runs.
    Result<QString> start() { return m_listener.start(); }

private:
    /// Returns whether the connection can take another request.
    bool serveRequest(serving::Wire& wire, QSemaphore& roomForBodies);

    Service& m_service;
    /// For bodies, in whole MiB. A body is read before its signature can be checked, so connections that have
    /// yet to show one have room of their own to use up.
    QSemaphore m_roomForStrangers;
    QSemaphore m_roomForKnown;
    serving::Listener m_listener;
};

} // namespace countersign::agentcore
