#pragma once

#include "executor/Request.h"
#include "protocol/Socket.h"

#include <QLocalServer>

namespace countersign {

class Connection;

/// Accepts connections from the home's owner, and tells subscribers when their tenants change.
class Server : public QObject {
public:
    explicit Server(Executor& executor);

    /// The caller holds the home's lock, so any socket that is already there is dead.
    Result<> listen();

private:
    void acceptWaiting();
    void announce(const QString& tenant);
    QList<Connection*> connections() const;

    Executor& m_executor;
    std::optional<SocketAddress> m_address;
    QLocalServer m_server;
};

} // namespace countersign
