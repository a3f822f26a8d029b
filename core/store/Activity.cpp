#include "store/Activity.h"

#include "store/Database.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace countersign {

namespace {

/// One tenant's share of an Activity.
class ActivityReader {
public:
    ActivityReader(const Database& database, const ActivitySearch& search, const QString& tenant)
        : m_database(database)
        , m_search(search)
        , m_tenant(tenant)
        , m_policies(QJsonDocument(QJsonArray::fromStringList(search.policies[tenant])).toJson())
    {
    }

    void addTo(Activity& activity) const
    {
        const auto append
            = [](auto& all, const auto& more) { all.insert(all.end(), more.begin(), more.end()); };
        if (!m_search.policies[m_tenant].isEmpty()) {
            append(activity.sent, countSent());
            append(activity.uncertain, countUncertain());
            append(activity.held, countHeld());
        }
        activity.uncertainDeliveries += latest("d.id", "deliveries", "state = 'uncertain'");
        activity.latestDeliveries += latest("d.id", "deliveries", "state <> 'cancelled'");
        activity.latestDecided += latest("a.id", "decisions", "action IN ('return', 'reject', 'release')");
        append(activity.openAsks,
               m_database.all<AskRecord>(
                   "SELECT * FROM asks WHERE tenant = ? AND closed_by = '' ORDER BY created DESC LIMIT ?",
                   {m_tenant, m_search.mostListed}));
    }

private:
    /// For a query that works out the day, and then chooses a tenant and a week.
    QVariantList weekValues() const
    {
        const Time began = m_search.weekBegan;
        return {stored(began), stored(Duration(24h)), m_tenant, stored(began),
                stored(Time(began + kDaysInWeek * 24h))};
    }

    std::vector<ActivityCount> countSent() const
    {
        return m_database.all<ActivityCount>(
            "SELECT d.tenant, a.policy, a.policy_version, (d.created - ?) / ? AS day, count(*) AS files "
            "FROM deliveries d INDEXED BY deliveries_by_state CROSS JOIN delivery_files f ON f.delivery = "
            "d.id "
            "CROSS JOIN artifacts a ON a.id = f.artifact "
            "WHERE d.state IN ('accepted', 'verified') AND d.tenant = ? AND d.created >= ? AND d.created < ? "
            "GROUP BY day, a.policy, a.policy_version",
            weekValues());
    }

    std::vector<ActivityCount> countUncertain() const
    {
        return m_database.all<ActivityCount>(
            "SELECT d.tenant, a.policy, a.policy_version, 0 AS day, count(*) AS files "
            "FROM deliveries d CROSS JOIN artifacts a ON a.id = d.artifact "
            "WHERE d.state = 'uncertain' AND d.tenant = ? GROUP BY a.policy, a.policy_version",
            {m_tenant});
    }

    /// A file keeps its causes whatever becomes of it. A copy that is held too is its original's story.
    std::vector<HeldCount> countHeld() const
    {
        return m_database.all<HeldCount>(
            "SELECT CASE WHEN state = 'quarantined' THEN 'waiting' "
            "  WHEN state IN ('returned', 'rejected') THEN state "
            "  WHEN released <> ? THEN 'released' "
            "  WHEN state = 'deleted' THEN state "
            "  WHEN state <> 'superseded' THEN 'waiting' "
            "  WHEN EXISTS (SELECT 1 FROM artifacts heir WHERE heir.supersedes <> '' "
            "    AND heir.supersedes = a.id AND heir.original = a.id) THEN 'redacted' "
            "  ELSE 'returned' END AS fate, "
            "(created - ?) / ? AS day, tenant, policy, policy_version, causes, count(*) AS files, "
            "max(created) AS latest, id AS example FROM artifacts a INDEXED BY artifacts_held "
            "WHERE causes <> '  ' AND original = '' AND tenant = ? AND created >= ? AND created < ? "
            "GROUP BY day, policy, policy_version, causes, fate",
            QVariantList{stored(Digest())} + weekValues());
    }

    /// `wanted` is a column of `d`, a row of the table, or of `a`, its artifact.
    QStringList latest(const QString& wanted, const QString& table, const QString& condition) const
    {
        constexpr qint64 kMostLookedAt = 2000;
        QStringList ids;
        for (const Row& row : m_database.select(
                 QString("SELECT %1 AS id FROM (SELECT id, artifact, created FROM %2 WHERE tenant = ? AND %3 "
                         "ORDER BY created DESC LIMIT ?) AS d CROSS JOIN artifacts a ON a.id = d.artifact "
                         "WHERE a.policy IN (SELECT value FROM json_each(?)) OR a.requester = ? "
                         "ORDER BY d.created DESC LIMIT ?")
                     .arg(wanted, table, condition),
                 {m_tenant, kMostLookedAt, m_policies, m_search.requester, m_search.mostListed}))
            ids.append(column<QString>(row, "id"));
        ids.removeDuplicates();
        return ids;
    }

    const Database& m_database;
    const ActivitySearch& m_search;
    QString m_tenant;
    QString m_policies; ///< As JSON.
};

} // namespace

Result<Activity> readActivity(const QString& storeFile, const ActivitySearch& search)
{
    try {
        const Database database(storeFile);
        Activity activity;
        for (const QString& tenant : search.policies.keys())
            ActivityReader(database, search, tenant).addTo(activity);
        return activity;
    } catch (const StoreFailure& failure) {
        return Failure(failure.error);
    }
}

} // namespace countersign
