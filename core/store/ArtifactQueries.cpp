// The store's answers about artifacts, their decisions and their deliveries.

#include "store/Paging.h"
#include "store/Rows.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign {

namespace {

Backlog backlogIn(const Row& row)
{
    const auto waiting = column<qint64>(row, "waiting");
    return waiting == 0 ? Backlog() : Backlog{waiting, column<Time>(row, "oldest")};
}

} // namespace

Backlog Store::backlog(const QString& tenant, ArtifactState state) const
{
    return backlogIn(m_database
                         .select("SELECT sum(files) AS waiting, min((SELECT min(created) FROM artifacts a "
                                 "WHERE a.state = t.state AND "
                                 "a.tenant = t.tenant AND a.policy = t.policy)) AS oldest FROM tallies t "
                                 "WHERE tenant = ? AND state = ? AND files > 0",
                                 {tenant, nameOf(state)})
                         .at(0));
}

Backlog Store::backlog(const QString& tenant, DeliveryState state) const
{
    return backlogIn(m_database
                         .select("SELECT count(*) AS waiting, min(created) AS oldest FROM deliveries WHERE "
                                 "tenant = ? AND state = ?",
                                 {tenant, nameOf(state)})
                         .at(0));
}

std::vector<ArtifactRecord> Store::artifactsRequestedBy(const Principal& requester,
                                                        const OwnArtifacts& wanted, const Cursor& after,
                                                        qint64 count) const
{
    QString selection = QString("SELECT * FROM artifacts INDEXED BY %1 WHERE requester = ? AND ")
                            .arg(wanted.task.isEmpty() ? "artifacts_by_requester" : "artifacts_by_task");
    QVariantList values{requester.name};
    if (!wanted.task.isEmpty()) {
        selection += "task = ? AND ";
        values << wanted.task;
    }
    if (wanted.state) {
        selection += "(state = ? OR id GLOB ?) AND ";
        values << nameOf(*wanted.state) << ArtifactRecord::standInFor(QString("*"));
    }
    return page<ArtifactRecord>(
        selection + "NOT EXISTS (SELECT 1 FROM tasks t WHERE t.id = task AND t.rehearsal <> '') AND",
        requester.tenants(), after, count, values);
}

std::optional<ArtifactRecord> Store::artifact(const ArtifactId& id) const
{
    const std::vector<Row> rows = m_database.select("SELECT * FROM artifacts WHERE id = ?", {id});
    if (rows.empty())
        return std::nullopt;
    if (rows.front() != m_lastArtifact.first)
        m_lastArtifact = {rows.front(), fromRow<ArtifactRecord>(rows.front())};
    return m_lastArtifact.second;
}

std::vector<ArtifactRecord> Store::artifactsOfTask(const TaskId& task) const
{
    return m_database.all<ArtifactRecord>("SELECT * FROM artifacts WHERE task = ? ORDER BY name, id", {task});
}

Places Store::openArtifacts(const QueueSearch& search, const Cursor& after, qint64 count) const
{
    constexpr qint64 kMostLookedAt = 5000;
    if (search.tenants.isEmpty())
        return {};
    const QString window = QString("FROM artifacts WHERE %1 AND tenant IN (%2) AND (created, id) < (?, ?) "
                                   "ORDER BY created DESC, id DESC")
                               .arg(search.indexedStates(), placeholders(search.tenants.size()));
    const QVariantList place = QVariantList(search.tenants.begin(), search.tenants.end())
                               << stored(after.created) << after.id;
    const auto [condition, values] = search.toSql();
    Places places = placesOf(
        m_database.all<Cursor>(
            QString("SELECT created, id FROM (SELECT tenant, created, id, state, policy, requester, "
                    "folded_name, causes, paused, expires %1 LIMIT ?) AS open WHERE %2 LIMIT ?")
                .arg(window, condition),
            QVariantList(place) << kMostLookedAt << values << count),
        count);
    if (!places.next) {
        for (const Cursor& last : m_database.all<Cursor>("SELECT created, id " + window + " LIMIT 1 OFFSET ?",
                                                         QVariantList(place) << kMostLookedAt - 1))
            places.next = last;
    }
    return places;
}

QMap<QString, bool> Store::matchArtifacts(const QueueSearch& search, const QStringList& ids) const
{
    QMap<QString, bool> matches;
    if (ids.isEmpty())
        return matches;
    const auto [condition, values] = search.toSql();
    for (const Row& row : m_database.select(
             QString("SELECT id, tenant, (%1) AS matches FROM artifacts WHERE id IN (SELECT value FROM "
                     "json_each(?))")
                 .arg(condition),
             QVariantList(values) << QString(QJsonDocument(QJsonArray::fromStringList(ids)).toJson()))) {
        if (search.tenants.contains(row["tenant"].toString()))
            matches[row["id"].toString()] = row["matches"].toBool();
    }
    return matches;
}

std::vector<QuarantineCount> Store::countQuarantined(const QStringList& tenants) const
{
    std::vector<QuarantineCount> counts;
    for (const QString& tenant : tenants) {
        for (const Row& row : m_database.select(
                 "SELECT * FROM tallies WHERE tenant = ? AND state = 'quarantined' AND files > 0",
                 {tenant})) {
            const QString causes
                = column<QString>(row, "causes") + (column<bool>(row, "paused") ? "task.paused" : "");
            counts.push_back({tenant, column<QString>(row, "policy"), column<qint64>(row, "policy_version"),
                              causes.split(' ', Qt::SkipEmptyParts), column<qint64>(row, "files")});
        }
    }
    return counts;
}

std::vector<ArtifactRecord> Store::earlierReportsOf(const TaskRecord& task, qint64 count) const
{
    return m_database.all<ArtifactRecord>(
        "SELECT artifacts.* FROM tasks JOIN artifacts ON artifacts.task = tasks.id WHERE comparison <> '{}' "
        "AND requester_id = ? AND tasks.created < ? AND tasks.tenant = ? AND json_extract(comparison, "
        "'$.name') = ? "
        "AND artifacts.original = '' ORDER BY tasks.created DESC LIMIT ?",
        {task.requesterId, stored(task.created), task.tenant, orEmpty(task.comparison).name, count});
}

std::vector<ArtifactRecord> Store::approvedBefore(const ArtifactRecord& artifact, qint64 count) const
{
    return m_database.all<ArtifactRecord>(
        "SELECT * FROM artifacts WHERE state = 'approved' AND tenant = ? AND policy = ? AND created < ? "
        "ORDER BY created DESC LIMIT ?",
        {artifact.tenant, artifact.policy, stored(artifact.created), count});
}

std::optional<ArtifactRecord> Store::newVersionOf(const ArtifactId& artifact) const
{
    return m_database.first<ArtifactRecord>(
        "SELECT * FROM artifacts WHERE supersedes <> '' AND supersedes = ? ORDER BY created", {artifact});
}

qint64 Store::countCandidates(const QString& tenant, const QString& policy) const
{
    return column<qint64>(m_database
                              .select("SELECT sum(files) AS files FROM tallies WHERE tenant = ? AND state = "
                                      "'candidate' AND policy = ?",
                                      {tenant, policy})
                              .at(0),
                          "files");
}

std::vector<ArtifactRecord> Store::uncheckedArtifacts(const QString& tenant, qint64 count) const
{
    return m_database.all<ArtifactRecord>("SELECT * FROM artifacts INDEXED BY artifacts_by_state WHERE state "
                                          "= 'checking' AND tenant = ? LIMIT ?",
                                          {tenant, count});
}

std::vector<ArtifactRecord> Store::decidedTwins(const QString& tenant, const Digest& digest,
                                                qint64 count) const
{
    return m_database.all<ArtifactRecord>(
        "SELECT * FROM artifacts a WHERE rowid IN (SELECT rowid FROM artifacts WHERE sha256 = ? AND tenant = "
        "? ORDER BY created DESC LIMIT ?) "
        "AND (EXISTS (SELECT 1 FROM decisions WHERE artifact = a.id) OR EXISTS (SELECT 1 FROM delivery_files "
        "WHERE artifact = a.id)) ORDER BY created DESC",
        {digest.hex(), tenant, count});
}

std::optional<DeliveryRecord> Store::laterDeliveryLike(const DeliveryRecord& earlier,
                                                       const QString& name) const
{
    const QString folder = earlier.destination.section('/', 0, -2) + '/';
    return m_database.first<DeliveryRecord>(
        "SELECT d.* FROM deliveries d JOIN artifacts a ON a.id = d.artifact WHERE d.destination > ? AND "
        "d.destination < ? "
        "AND d.tenant = ? AND d.created > ? AND d.state IN ('accepted', 'verified') AND d.files = '[]' AND "
        "a.name = ? "
        "AND instr(substr(d.destination, ?), '/') = 0 ORDER BY d.created DESC",
        {folder, folder + QChar(0x7f), earlier.tenant, stored(earlier.created), name, folder.size() + 1});
}

std::vector<DeliveryRecord> Store::deliveriesTo(const QString& destination) const
{
    return m_database.all<DeliveryRecord>("SELECT * FROM deliveries WHERE destination = ?", {destination});
}

std::optional<DeliveryRecord> Store::delivery(const DeliveryId& id) const
{
    return m_database.first<DeliveryRecord>("SELECT * FROM deliveries WHERE id = ?", {id});
}

Places Store::deliveries(const QStringList& tenants, const Cursor& after, qint64 count,
                         bool onlyWaiting) const
{
    return placesOf(page<Cursor>(QString("SELECT created, id FROM deliveries WHERE")
                                     + (onlyWaiting ? " state = 'waiting' AND" : ""),
                                 tenants, after, count),
                    count);
}

std::vector<DeliveryRecord> Store::deliveriesOf(const ArtifactId& artifact) const
{
    return m_database.all<DeliveryRecord>("SELECT * FROM deliveries WHERE id IN (SELECT delivery FROM "
                                          "delivery_files WHERE artifact = ?) ORDER BY created, id",
                                          {artifact});
}

std::vector<ArtifactRecord> Store::filesOf(const DeliveryRecord& delivery) const
{
    std::vector<ArtifactRecord> files;
    for (const QString& id : delivery.artifacts()) {
        if (auto file = artifact(id))
            files.push_back(std::move(*file));
    }
    return files;
}

std::vector<DeliveryRecord> Store::deliveriesIn(DeliveryState state) const
{
    return m_database.all<DeliveryRecord>("SELECT * FROM deliveries WHERE state = ?", {nameOf(state)});
}

bool Store::hasDecision(const QString& id) const
{
    return !m_database.select("SELECT id FROM decisions WHERE id = ?", {id}).empty();
}

std::vector<DecisionRecord> Store::decisionsOn(const ArtifactId& artifact) const
{
    return m_database.all<DecisionRecord>(
        "SELECT * FROM decisions WHERE artifact = ? OR delivery IN (SELECT delivery FROM delivery_files "
        "WHERE artifact = ?) ORDER BY created, id",
        {artifact, artifact});
}

} // namespace countersign
