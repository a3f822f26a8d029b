#pragma once

#include "executor/Request.h"

#include <QLocalSocket>

namespace countersign {

/// One client. Its requests are served one at a time, and none is read while a reply waits to be taken, so
/// a client that floods or stalls costs a bounded amount and holds up nobody else.
class Connection : public QObject {
    Q_OBJECT

public:
    /// Takes the socket, and deletes itself when that closes.
    Connection(Executor& executor, QLocalSocket* socket, QObject* parent);

    /// Tells a subscriber that something changed, if the tenant is theirs. The event says no more than that.
    void announce(const QString& tenant);

private:
    void serveNext();
    void reply(const Result<Frame>& answer);
    void serveNextSoon();

    Executor& m_executor;
    QLocalSocket* m_socket;
    FrameDecoder m_decoder;
    Peer m_peer;
    bool m_isServing = false;
    bool m_owesEvent = false;
};

} // namespace countersign
