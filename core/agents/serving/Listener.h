#pragma once

#include "agents/serving/Address.h"
#include "agents/serving/HttpWire.h"

#include <QTcpServer>
#include <QThreadPool>

#include <functional>

namespace countersign::serving {

/// A connection is known once a request on it has been served.
enum class Standing : std::uint8_t { Stranger, Known };

/// Takes HTTP connections. Each has a thread, so none holds up another.
class Listener : private QTcpServer {
public:
    /// Answers one request, and returns whether the connection can take another. It must return false for a
    /// client that has not proved itself.
    using Serve = std::function<bool(Wire&, Standing)>;

    Listener(Address address, Serve serve);

    /// Returns its URL. Connections are then taken while this thread's event loop runs.
    Result<QString> start();

private:
    void incomingConnection(qintptr descriptor) override;
    void converse(qintptr descriptor);

    Address m_address;
    Serve m_serve;
    QThreadPool m_connections;
};

} // namespace countersign::serving
