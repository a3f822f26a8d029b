#pragma once

#include "executor/server/Connection.h"
#include "platform/LocalSocket.h"

#include <QLocalServer>
#include <QTcpServer>

namespace countersign {

/// Accepts connections from the home's owner and, for a team, over TLS. It tells them of changes.
class Server : public QTcpServer {
public:
    explicit Server(Executor& executor);
    ~Server() override;

    /// The caller holds the home's lock, so any socket that is already there is dead.
    Result<> start();

protected:
    void incomingConnection(qintptr descriptor) override;

private:
    void acceptLocal();
    void makeRoomForStranger();
    void announce(const Event& event);
    QList<Connection*> connections() const;

    Executor& m_executor;
    Traffic m_traffic;
    QObject m_connections; ///< Their parent.
    std::optional<SocketAddress> m_address;
    QLocalServer m_local;
};

} // namespace countersign
