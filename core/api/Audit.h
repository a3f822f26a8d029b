#pragma once

#include "api/Request.h"

namespace countersign {

/// Each kind of event has fields of its own.
struct AuditEntry {
    QJsonObject fields;
    // No part of the log: what its file and its task are called, if that was asked and the caller may know.
    QString file;
    QString title;

    QString key() const { return QString::number(fields["seq"].toInteger()); }
    QString event() const { return fields["event"].toString(); }
    Time time() const { return parseTime(fields["time"].toString()).value_or(Time()); }
    /// The id of the artifact or task that it is about, if any.
    QString subject() const { return fields["artifact"].toString(fields["task"].toString()); }

    QJsonObject toJson() const
    {
        QJsonObject json = fields;
        if (!file.isEmpty() || !title.isEmpty())
            json["called"] = QJsonObject{{"file", file}, {"title", title}};
        return json;
    }
    static AuditEntry fromJson(const QJsonObject& json)
    {
        AuditEntry entry{json, json["called"]["file"].toString(), json["called"]["title"].toString()};
        entry.fields.remove("called");
        return entry;
    }
};

/// Newest first.
struct AuditQuery {
    QString story; ///< An id, whose whole story is wanted.
    QStringList parts; ///< An entry's text must hold them all.
    std::optional<qint64> after;
    QString person; ///< An account, which did it or to which it was done.
    std::optional<Time> from;
    std::optional<Time> before;

    /// Whether it takes reading each entry to tell.
    bool sifts() const { return !parts.isEmpty() || !person.isEmpty() || from || before; }
};
DESCRIBE(AuditQuery, story, parts, after, person, from, before)

struct ListAudit : AuditQuery {
    static constexpr const char* kName = "audit.list";
    using Reply = ListPage<AuditEntry, qint64>;
    bool withNames = false; ///< Of files and tasks.
};
DESCRIBE_DERIVED(ListAudit, AuditQuery, withNames)

/// An entry exactly as it was hashed. Another tenant's is only its hash, which is all that checking the tree
/// takes.
struct LogLeaf {
    std::optional<QString> entry;
    std::optional<Digest> leaf;
};
DESCRIBE(LogLeaf, entry, leaf)

struct ExportAudit : AuditQuery {
    static constexpr const char* kName = "audit.export";
    using Reply = ListPage<LogLeaf, qint64>;
};
DESCRIBE_DERIVED(ExportAudit, AuditQuery)

/// Oldest first.
struct GetLeaves {
    static constexpr const char* kName = "audit.leaves";
    using Reply = ListPage<LogLeaf, qint64>;
    std::optional<qint64> after;
};
DESCRIBE(GetLeaves, after)

struct Checkpoints {
    QString origin;
    QString publicKeyPem;
    QStringList notes;
};
DESCRIBE(Checkpoints, origin, publicKeyPem, notes)

struct GetCheckpoints {
    static constexpr const char* kName = "audit.checkpoints";
    using Reply = Checkpoints;
};
DESCRIBE(GetCheckpoints)

struct LogHead {
    QString origin;
    QString publicKeyPem;
    QString checkpoint;
    std::optional<std::vector<Digest>> proof; ///< That the log has only grown.
};
DESCRIBE(LogHead, origin, publicKeyPem, checkpoint, proof)

struct GetLogHead {
    static constexpr const char* kName = "audit.head";
    using Reply = LogHead;
    qint64 since = 0; ///< The size that it had.
};
DESCRIBE(GetLogHead, since)

} // namespace countersign
