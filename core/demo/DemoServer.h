#pragma once

#include "base/Result.h"

#include <QProcess>

namespace countersign {

/// A script that serves on loopback for as long as this object lives. It prints its ports on one line.
class DemoServer {
public:
    DemoServer() = default;
    ~DemoServer();
    Q_DISABLE_COPY_MOVE(DemoServer)

    /// Returns once it is listening.
    Result<> start(const QString& script);
    /// With the port that it printed in that place.
    QString address(qsizetype place = 0) const { return "127.0.0.1:" + m_ports.value(place); }

private:
    QProcess m_process;
    QStringList m_ports;
};

} // namespace countersign
