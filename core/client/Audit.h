#pragma once

#include "client/Session.h"

namespace countersign {

struct AuditReport {
    qint64 entries = 0;
    qint64 checkpoints = 0;
    QString latestCheckpoint; ///< A signed note, to keep somewhere that the executor cannot reach.
    QString verifierKey;

    QJsonObject toJson() const;
    QString sentence() const;
};

/// Rebuilds the log's tree here and holds it to every signed checkpoint. A `kept` checkpoint, from an earlier
/// report, also shows up a log that was cut short or rewritten and signed again.
Result<AuditReport> verifyAudit(Session& session, const QString& kept = {});

/// Each entry that the caller may see, oldest first, exactly as it was hashed.
Result<> exportAudit(Session& session, const std::function<Result<>(const QByteArray& line)>& write);

} // namespace countersign
