#pragma once

#include "operations/RemoteSession.h"

#include <QMap>

namespace countersign::agentcore {

/// Hands in the outputs of a session that is still open. A file that has changed supersedes its last version.
class EarlyOutputs {
public:
    EarlyOutputs(TaskId task, QString policy);

    void noteBackgroundJob(qint64 job) { m_jobs << job; }
    bool hasHandedIn() const { return !m_handedIn.isEmpty(); }
    /// False if it is too soon, and should be tried again.
    Result<bool> handIn(Client& client);

private:
    struct Version {
        ArtifactId artifact;
        std::optional<qint64> size; ///< Unknown where the policy shares nothing.
    };

    Result<bool> handInFile(Client& client, const QString& name, std::optional<qint64> size);

    TaskId m_task;
    QString m_policy;
    QList<qint64> m_jobs;
    QMap<QString, Version> m_handedIn;
};

} // namespace countersign::agentcore
