#pragma once

#include "base/Result.h"
#include "base/Time.h"

#include <QTcpServer>
#include <QUrlQuery>

#include <stop_token>

namespace countersign {

/// Where a browser comes back to from signing in. It is on loopback, and needs no event loop.
class RedirectListener {
public:
    /// Gives the address to come back to. Port 0 is any.
    Result<QString> listen(quint16 port);

    /// The query of the first visit that has this state. Any program or page can make others.
    Result<QUrlQuery> awaitAnswer(const QString& state, Duration patience, const std::stop_token& stop);

private:
    QTcpServer m_server;
};

} // namespace countersign
