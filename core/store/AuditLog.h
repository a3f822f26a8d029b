#pragma once

#include "base/Time.h"
#include "crypto/Keys.h"
#include "crypto/Merkle.h"
#include "store/Database.h"

namespace countersign {

/// Something that happened. It holds identifiers and digests: never content, file names, reasons or secrets.
struct Event {
    QString name;
    QString tenant; ///< Empty if it concerns the installation.
    QString actor; ///< Empty if the executor acted by itself.
    QJsonObject details;
};

struct LogEntry {
    qint64 sequence = 0;
    QString tenant;
    QString text; ///< One line of JSON, hashed exactly as it stands.

    static LogEntry fromRow(const Row& row);
};

/// An append-only Merkle tree of events. Every append signs a checkpoint.
class AuditLog {
public:
    AuditLog(Database& database, SigningKey key);

    /// Joins the caller's transaction.
    void append(const Event& event, Time time);
    /// Refuses a tree that is not the one last signed, since appending to it would sign a forgery.
    void checkHead() const;
    Time lastTime() const;

    QString origin() const;
    PublicKey publicKey() const { return m_key.publicKey(); }
    QStringList checkpoints() const;
    std::vector<LogEntry> entriesFrom(qint64 sequence, qint64 count) const;
    /// Newest first.
    std::vector<LogEntry> entriesBefore(qint64 sequence, const QStringList& tenants, qint64 count) const;

private:
    MerkleFrontier frontier() const;

    Database& m_database;
    SigningKey m_key;
};

} // namespace countersign
