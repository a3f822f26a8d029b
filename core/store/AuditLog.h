#pragma once

#include "base/Codec.h"
#include "base/Time.h"
#include "crypto/Keys.h"
#include "crypto/Merkle.h"
#include "crypto/MerkleProofs.h"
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
};
DESCRIBE(LogEntry, sequence, tenant, text)
KEY(LogEntry::sequence, "seq")
KEY(LogEntry::text, "entry")

struct LogQuery {
    QStringList tenants;
    QStringList subjects; ///< With any, only the entries about these artifacts and tasks.
    QStringList parts; ///< Each must be in the entry's text, in any case.
    QString person; ///< Its actor, or the person or agent that it concerns.
    std::optional<Time> from;
    std::optional<Time> before;
};

/// An append-only Merkle tree of events. Every append signs a checkpoint.
class AuditLog {
public:
    AuditLog(Database& database, SigningKey key);

    /// Joins the caller's transaction.
    void append(const Event& event, Time time);
    /// Refuses a tree that is not the one last signed, since appending to it would sign a forgery.
    void checkHead() const;
    /// Whether every entry is as it was signed, and the first of them are all those of `earlier`. Slow.
    bool continues(const AuditLog& earlier) const;
    Time lastTime() const;

    QString origin() const;
    PublicKey publicKey() const { return m_key.publicKey(); }
    QStringList checkpoints() const;
    std::vector<LogEntry> entriesFrom(qint64 sequence, qint64 count) const;
    /// Newest first, from `first` up to `end`.
    std::vector<LogEntry> search(const LogQuery& query, qint64 first, qint64 end, qint64 count) const;

    qint64 size() const { return frontier().size(); }
    QString latestCheckpoint() const;
    /// Both are for the latest checkpoint.
    Proof proofOfEntry(qint64 sequence) const;
    Proof proofOfGrowthFrom(qint64 earlierSize) const;

private:
    MerkleFrontier frontier() const;
    Digest rootOf(qint64 first, qint64 end) const;

    Database& m_database;
    SigningKey m_key;
};

} // namespace countersign
