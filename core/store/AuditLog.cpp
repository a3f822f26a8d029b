#include "store/AuditLog.h"

#include "base/Json.h"
#include "crypto/Checkpoint.h"

#include <QJsonDocument>

namespace countersign {
namespace {

constexpr qint64 kKeptCheckpointInterval = 1024;

[[noreturn]] void throwBrokenLog()
{
    throw StoreFailure(
        {ErrorCode::AuditBroken,
         "The audit log does not match its last signed checkpoint. Restore the home from a backup."});
}

} // namespace

LogEntry LogEntry::fromRow(const Row& row)
{
    return {row["seq"].toLongLong(), row["tenant"].toString(), row["entry"].toString()};
}

AuditLog::AuditLog(Database& database, SigningKey key)
    : m_database(database)
    , m_key(std::move(key))
{
}

void AuditLog::append(const Event& event, Time time)
{
    MerkleFrontier tree = frontier();
    const qint64 sequence = tree.size();
    QJsonObject json = event.details;
    json["seq"] = sequence;
    json["time"] = formatTime(time);
    json["event"] = event.name;
    json["tenant"] = event.tenant;
    json["actor"] = event.actor;
    const QByteArray entry = compactJson(json);
    tree.append(MerkleFrontier::leafHash(entry));

    m_database.insert("log",
                      {{"seq", sequence}, {"tenant", event.tenant}, {"entry", QString::fromUtf8(entry)}});
    if (sequence % kKeptCheckpointInterval != 0)
        m_database.execute("DELETE FROM checkpoints WHERE size = ?", {sequence});
    m_database.insert("checkpoints", {{"size", tree.size()},
                                      {"note", Checkpoint{origin(), tree.size(), tree.root()}.sign(m_key)}});
    m_database.setSetting("log_size", QString::number(tree.size()));
    m_database.setSetting("log_frontier", tree.save().toHex());
}

void AuditLog::checkHead() const
{
    const auto last = m_database.select("SELECT note FROM checkpoints ORDER BY size DESC LIMIT 1");
    const auto head = Checkpoint::verify(last.empty() ? QString() : last.front()["note"].toString(), origin(),
                                         publicKey());
    const MerkleFrontier tree = frontier();
    if (!head || head->size != tree.size() || head->root != tree.root())
        throwBrokenLog();
}

QString AuditLog::origin() const
{
    return "countersign/" + m_database.setting("executor_id");
}

Time AuditLog::lastTime() const
{
    const auto last = m_database.first<LogEntry>("SELECT * FROM log ORDER BY seq DESC", {});
    return last ? parseTime(QJsonDocument::fromJson(last->text.toUtf8())["time"].toString()).value_or(Time())
                : Time();
}

QStringList AuditLog::checkpoints() const
{
    QStringList notes;
    for (const Row& row : m_database.select("SELECT note FROM checkpoints ORDER BY size"))
        notes.append(row["note"].toString());
    return notes;
}

std::vector<LogEntry> AuditLog::entriesFrom(qint64 sequence, qint64 count) const
{
    return m_database.all<LogEntry>("SELECT * FROM log WHERE seq >= ? ORDER BY seq LIMIT ?",
                                    {sequence, count});
}

std::vector<LogEntry> AuditLog::entriesBefore(qint64 sequence, const QStringList& tenants, qint64 count) const
{
    QVariantList values(tenants.begin(), tenants.end());
    return m_database.all<LogEntry>(
        QString("SELECT * FROM log WHERE tenant IN (%1) AND seq < ? ORDER BY seq DESC LIMIT ?")
            .arg(placeholders(tenants.size())),
        values << sequence << count);
}

MerkleFrontier AuditLog::frontier() const
{
    const auto tree
        = MerkleFrontier::restore(m_database.setting("log_size").toLongLong(),
                                  QByteArray::fromHex(m_database.setting("log_frontier").toLatin1()));
    if (!tree)
        throwBrokenLog();
    return *tree;
}

} // namespace countersign
