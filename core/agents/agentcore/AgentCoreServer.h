#pragma once

#include "agents/agentcore/Address.h"
#include "agents/agentcore/AgentCoreService.h"
#include "agents/agentcore/HttpWire.h"

#include <QSemaphore>
#include <QTcpServer>
#include <QThreadPool>

namespace countersign::agentcore {

/// Amazon Bedrock AgentCore's wire API, for one agent. Each connection has a thread, so none holds up
/// another.
class Server : private QTcpServer {
public:
    Server(Service& service, Address address);

    /// Returns its URL. Connections are then taken while this thread's event loop runs.
    Result<QString> start();

private:
    void incomingConnection(qintptr descriptor) override;
    void converse(qintptr descriptor);
    /// Returns whether the connection can take another request.
    bool serveRequest(Wire& wire, QSemaphore& roomForBodies);

    Service& m_service;
    Address m_address;
    /// For bodies, in whole MiB. A body is read before its signature can be checked, so connections that have
    /// yet to show one have room of their own to use up.
    QSemaphore m_roomForStrangers;
    QSemaphore m_roomForKnown;
    QThreadPool m_connections;
};

} // namespace countersign::agentcore
