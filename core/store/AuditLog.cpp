#include "store/AuditLog.h"

#include "base/Json.h"
#include "crypto/Checkpoint.h"
#include "store/QueueSearch.h"

#include <QJsonDocument>

namespace countersign {
namespace {

constexpr qint64 kKeptCheckpointInterval = 1024;
constexpr qint64 kSmallestKeptSubtree = 16; // A smaller one is soon hashed again.

/// What an entry is looked up by. A set's belong to no one of its files, so they go under their delivery.
QString subjectOf(const QJsonObject& details)
{
    if (details.contains("artifacts") && details.contains("delivery"))
        return details["delivery"].toString();
    return details["artifact"].toString(details["task"].toString());
}

/// Finds this anywhere in a text, in either case.
QString globFor(const QString& part)
{
    QString glob = "*";
    for (const char32_t letter : part.toStdU32String()) {
        const std::u32string cases{QChar::toLower(letter), QChar::toUpper(letter), letter};
        glob += letter == '^' ? "^" : letter == ']' ? "]" : '[' + QString::fromStdU32String(cases) + ']';
    }
    return glob.replace("[---]", "-") + '*';
}

[[noreturn]] void throwBrokenLog()
{
    throw StoreFailure(
        {ErrorCode::AuditBroken,
         "The audit log does not match its last signed checkpoint. Restore the home from a backup."});
}

} // namespace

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
    tree.append(MerkleFrontier::leafHash(entry), [this](qint64 first, qint64 end, const Digest& root) {
        if (end - first >= kSmallestKeptSubtree)
            m_database.insert("subtrees", {{"start", first}, {"size", end - first}, {"root", root.hex()}});
    });

    m_database.insert("log", {{"seq", sequence},
                              {"tenant", event.tenant},
                              {"subject", subjectOf(event.details)},
                              {"entry", QString::fromUtf8(entry)}});
    if (sequence % kKeptCheckpointInterval != 0)
        m_database.execute("DELETE FROM checkpoints WHERE size = ?", {sequence});
    m_database.insert("checkpoints", {{"size", tree.size()},
                                      {"note", Checkpoint{origin(), tree.size(), tree.root()}.sign(m_key)}});
    m_database.setSetting("log_size", QString::number(tree.size()));
    m_database.setSetting("log_frontier", tree.save().toHex());
}

void AuditLog::checkHead() const
{
    const auto head = Checkpoint::verify(latestCheckpoint(), origin(), publicKey());
    const MerkleFrontier tree = frontier();
    if (!head || head->size != tree.size() || head->root != tree.root())
        throwBrokenLog();
}

bool AuditLog::continues(const AuditLog& earlier) const
{
    checkHead();
    const MerkleFrontier start = earlier.frontier();
    MerkleFrontier tree;
    bool startsSo = false;
    m_database.forEach("SELECT entry FROM log ORDER BY seq", {}, [&](const Row& row) {
        tree.append(MerkleFrontier::leafHash(row["entry"].toString().toUtf8()));
        startsSo = startsSo || (tree.size() == start.size() && tree.root() == start.root());
    });
    return startsSo && publicKey() == earlier.publicKey() && tree.root() == frontier().root();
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

std::vector<LogEntry> AuditLog::search(const LogQuery& query, qint64 first, qint64 end, qint64 count) const
{
    QString sql = "SELECT * FROM log WHERE seq >= ? AND seq < ?";
    QVariantList values{first, end};
    // The plus keeps SQLite from choosing the tenants' index over the subjects'.
    sql += QString(" AND %1tenant IN (%2)")
               .arg(query.subjects.isEmpty() ? "" : "+", placeholders(query.tenants.size()));
    if (!query.subjects.isEmpty())
        sql += QString(" AND subject IN (%1)").arg(placeholders(query.subjects.size()));
    for (const QString& value : query.tenants + query.subjects)
        values << value;
    for (const QString& part : query.parts) {
        // LIKE is the faster, but knows the cases of ASCII alone.
        const bool isAscii = part.toUtf8().size() == part.size();
        sql += isAscii ? R"( AND entry LIKE ? ESCAPE '\')" : " AND entry GLOB ?";
        values << (isAscii ? likePatternFor(part) : globFor(part));
    }
    // The clock can be reset, so an entry's place does not tell its time. A damaged entry meets no condition.
    const auto require = [&](const QString& condition, const QString& value) {
        sql += " AND CASE WHEN json_valid(entry) THEN " + condition + " END";
        values << value;
    };
    if (!query.person.isEmpty())
        require("? IN (json_extract(entry, '$.actor'), json_extract(entry, '$.person'), json_extract(entry, "
                "'$.agent'))",
                query.person);
    if (query.from)
        require("json_extract(entry, '$.time') >= ?", formatTime(*query.from));
    if (query.before)
        require("json_extract(entry, '$.time') < ?", formatTime(*query.before));
    return m_database.all<LogEntry>(sql + " ORDER BY seq DESC LIMIT ?", values << count);
}

QString AuditLog::latestCheckpoint() const
{
    const auto last = m_database.select("SELECT note FROM checkpoints ORDER BY size DESC LIMIT 1");
    return last.empty() ? QString() : last.front()["note"].toString();
}

Proof AuditLog::proofOfEntry(qint64 sequence) const
{
    return proveInclusion(sequence, size(), std::bind_front(&AuditLog::rootOf, this));
}

Proof AuditLog::proofOfGrowthFrom(qint64 earlierSize) const
{
    return earlierSize < 1 || earlierSize > size()
               ? Proof()
               : proveConsistency(earlierSize, size(), std::bind_front(&AuditLog::rootOf, this));
}

Digest AuditLog::rootOf(qint64 first, qint64 end) const
{
    if (end - first >= kSmallestKeptSubtree) {
        const auto kept = m_database.select("SELECT root FROM subtrees WHERE start = ? AND size = ?",
                                            {first, end - first});
        return kept.empty() ? Digest() : Digest::parse(kept.front()["root"].toString()).value_or(Digest());
    }
    MerkleFrontier subtree;
    for (const LogEntry& entry : entriesFrom(first, end - first))
        subtree.append(MerkleFrontier::leafHash(entry.text.toUtf8()));
    return subtree.root();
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
