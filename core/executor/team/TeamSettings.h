#pragma once

#include "base/Limits.h"
#include "base/Time.h"
#include "platform/Home.h"

#include <QHostAddress>
#include <QSslConfiguration>

namespace countersign {

/// What a team's executor reads from team.toml as it starts.
struct TeamSettings {
    struct Limits {
        qint64 connections = 2048; ///< One tenant may have half, and one person or agent an eighth.
        qint64 requestsPerSecond = 500; ///< For each person or agent.
        qint64 failedLoginsPerMinute = 60; ///< From one address.
        Duration loginTime = 20s;
        // For a tenant that has no quota of its own.
        qint64 cells = 64;
        qint64 storage = 50 * kGiB;
    };

    TeamAddress address; ///< As clients are told it.
    QHostAddress listen;
    QSslConfiguration tls;
    QString certificateFile;
    QString keyFile;
    QString backups; ///< The one folder that backups may go to, since they hold all that the home does.
    Limits limits;
    QString syslog; ///< A socket, or empty.
    QString webhook; ///< Or empty.
    Duration drainTime = 30s;

    /// Nothing for a personal home.
    static Result<std::optional<TeamSettings>> of(const Home& home);
};

} // namespace countersign
