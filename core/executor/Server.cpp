#include "executor/Server.h"

#include "executor/Connection.h"

namespace countersign {
namespace {

constexpr qsizetype kMaxConnections = 256;

} // namespace

Server::Server(Executor& executor)
    : m_executor(executor)
{
    connect(&m_server, &QLocalServer::newConnection, this, &Server::acceptWaiting);
    m_executor.ledger.listen(this, [this](const Event& event) { announce(event.tenant); });
}

Result<> Server::listen()
{
    m_address = TRY(SocketAddress::in(m_executor.ledger.home()));
    QLocalServer::removeServer(m_address->name());
    m_server.setListenBacklogSize(kMaxConnections);
    if (!m_server.listen(m_address->name()))
        return fail(ErrorCode::Unreachable,
                    "Cannot listen on the executor's socket: " + m_server.errorString());
    return {};
}

void Server::acceptWaiting()
{
    while (QLocalSocket* socket = m_server.nextPendingConnection()) {
        if (peerIsThisUser(socket->socketDescriptor()) && connections().size() < kMaxConnections)
            new Connection(m_executor, socket, this);
        else
            socket->deleteLater();
    }
}

void Server::announce(const QString& tenant)
{
    for (Connection* connection : connections())
        connection->announce(tenant);
}

QList<Connection*> Server::connections() const
{
    return findChildren<Connection*>(Qt::FindDirectChildrenOnly);
}

} // namespace countersign
