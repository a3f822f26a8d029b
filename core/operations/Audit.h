#pragma once

#include "api/Audit.h"
#include "client/Client.h"

#include <QDate>

namespace countersign {

struct AuditReport {
    qint64 entries = 0;
    qint64 checkpoints = 0;
    QString latestCheckpoint; ///< A signed note, to keep somewhere that the executor cannot reach.
    QString verifierKey;
    bool verified = true;

    QString sentence() const;
};
DESCRIBE(AuditReport, entries, checkpoints, latestCheckpoint, verifierKey, verified)
KEY(AuditReport::latestCheckpoint, "checkpoint")

/// Rebuilds the log's tree here and holds it to every signed checkpoint. A `kept` checkpoint, from an earlier
/// report, also shows up a log that was cut short or rewritten and signed again.
Result<AuditReport> verifyAudit(Client& client, const QString& kept = {});

/// For some words, all of which an entry must have, and a kind such as
/// "delivery". The id of an artifact or a task alone asks for its story.
AuditQuery auditQuery(const QString& words, const QString& kind = {});

/// Narrows a query to these days, in local time. An invalid one sets no bound.
void keepToDays(AuditQuery& query, QDate first, QDate last);

/// Each entry that the caller may see and that meets a query, oldest first, exactly as it was hashed.
Result<> exportAudit(Client& client, const std::function<Result<>(const QByteArray& line)>& write,
                     const AuditQuery& query = {});

Result<PublicKey> logKeyOf(Client& client);

} // namespace countersign
