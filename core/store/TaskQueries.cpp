// The store's answers about tasks, their steps, requests for access and comparisons.

#include "store/Paging.h"
#include "store/Rows.h"
#include "store/TaskSearch.h"

namespace countersign {

std::vector<TaskRecord> Store::tasksUnder(const QString& tenant, const QString& policy, qint64 count) const
{
    return page<TaskRecord>("SELECT * FROM tasks WHERE policy = ? AND state <> 'running' AND", {tenant}, {},
                            count, {policy});
}

std::optional<TaskRecord> Store::task(const TaskId& id) const
{
    return m_database.first<TaskRecord>("SELECT * FROM tasks WHERE id = ?", {id});
}

Places Store::tasks(const TaskSearch& search, const Cursor& after, qint64 count) const
{
    if (search.tenants.isEmpty())
        return {};
    const QString window = QString("FROM tasks WHERE tenant IN (%1) AND (created, id) < (?, ?) "
                                   "ORDER BY created DESC, id DESC")
                               .arg(placeholders(search.tenants.size()));
    const QVariantList place = QVariantList(search.tenants.begin(), search.tenants.end())
                               << stored(after.created) << after.id;
    const auto [condition, values] = search.toSql();
    Places places{m_database.all<Cursor>(
        QString("SELECT created, id FROM (SELECT created, id, policy, requester, state, folded_title, "
                "comparison %1 LIMIT ?) AS some WHERE %2")
            .arg(window, condition),
        QVariantList(place) << count << values)};
    for (const Cursor& last : m_database.all<Cursor>("SELECT created, id " + window + " LIMIT 1 OFFSET ?",
                                                     QVariantList(place) << count - 1))
        places.next = last;
    return places;
}

std::vector<TaskRecord> Store::runningTasks() const
{
    return m_database.all<TaskRecord>("SELECT * FROM tasks WHERE state = 'running'");
}

std::vector<TaskRecord> Store::sessionsOf(const Principal& requester, bool onlyOpen, const Cursor& after,
                                          qint64 count) const
{
    return page<TaskRecord>(
        QString("SELECT * FROM tasks %1 kind = 'session' AND rehearsal = '' AND requester_id = ? AND")
            .arg(onlyOpen ? "INDEXED BY tasks_by_state WHERE state = 'running' AND" : "WHERE"),
        requester.tenants(), after, count, {requester.id});
}

std::optional<StepRecord> Store::step(const StepId& id) const
{
    return m_database.first<StepRecord>("SELECT * FROM steps WHERE id = ?", {id});
}

std::vector<JobOutcome> Store::jobOutcomes(const TaskId& task, qint64 count) const
{
    return m_database.all<JobOutcome>("SELECT target, state FROM steps WHERE task = ? AND kind = 'job' AND "
                                      "action <> 'figure' ORDER BY number LIMIT ?",
                                      {task, count});
}

std::vector<StepRecord> Store::steps(const TaskId& task, qint64 number, qint64 count) const
{
    return m_database.all<StepRecord>(
        "SELECT * FROM steps WHERE task = ? AND number > ? ORDER BY number LIMIT ?", {task, number, count});
}

std::function<Result<std::vector<StepRecord>>()> Store::stepReader(const TaskId& task) const
{
    constexpr qint64 kFewSteps = 16;
    if (std::vector<StepRecord> few = steps(task, 0, kFewSteps); std::ssize(few) < kFewSteps)
        return [few = std::move(few)] { return few; };
    return [file = m_file, task]() -> Result<std::vector<StepRecord>> {
        try {
            return Database(file).all<StepRecord>("SELECT * FROM steps WHERE task = ? ORDER BY number",
                                                  {task});
        } catch (const StoreFailure& failure) {
            return Failure(failure.error);
        }
    };
}

std::vector<StepRecord> Store::sources(const TaskId& task, qint64 count) const
{
    return m_database.all<StepRecord>(
        "SELECT * FROM steps WHERE task = ? AND kind IN ('request', 'download') ORDER BY number LIMIT ?",
        {task, count});
}

std::optional<StepRecord> Store::lastRequestFor(const TaskId& task, const QStringList& addresses) const
{
    return m_database.first<StepRecord>(
        QString("SELECT * FROM steps WHERE task = ? AND kind IN ('request', 'download') AND action <> 'HEAD' "
                "AND target IN (%1) ORDER BY number DESC")
            .arg(placeholders(addresses.size())),
        QVariantList{task} + QVariantList(addresses.begin(), addresses.end()));
}

qint64 Store::sourceCount(const TaskId& task) const
{
    return m_database.count("steps WHERE task = ? AND kind IN ('request', 'download')", {task});
}

std::optional<AskRecord> Store::ask(const AskId& id) const
{
    return m_database.first<AskRecord>("SELECT * FROM asks WHERE id = ?", {id});
}

std::optional<AskRecord> Store::openAsk(const QString& tenant, const QString& policy, const QString& address,
                                        const QString& askerId) const
{
    return m_database.first<AskRecord>("SELECT * FROM asks WHERE tenant = ? AND policy = ? AND address = ? "
                                       "AND asker_id = ? AND closed_by = ''",
                                       {tenant, policy, address, askerId});
}

std::vector<AskRecord> Store::asks(const QStringList& tenants, bool onlyOpen, const Cursor& after,
                                   qint64 count) const
{
    return page<AskRecord>(QString("SELECT * FROM asks WHERE") + (onlyOpen ? " closed_by = '' AND" : ""),
                           tenants, after, count);
}

qint64 Store::countOpenAsks(const QString& tenant, const QString& policy) const
{
    return m_database.count("asks WHERE tenant = ? AND policy = ? AND closed_by = ''", {tenant, policy});
}

std::optional<ComparisonRecord> Store::comparison(const QString& id) const
{
    return m_database.first<ComparisonRecord>("SELECT * FROM comparisons WHERE id = ?", {id});
}

std::vector<ComparisonRecord> Store::comparisonsOf(const QString& ownerId) const
{
    return m_database.all<ComparisonRecord>("SELECT * FROM comparisons WHERE owner_id = ? ORDER BY name",
                                            {ownerId});
}

std::vector<ComparisonRecord> Store::scheduledComparisons() const
{
    return m_database.all<ComparisonRecord>("SELECT * FROM comparisons WHERE every > 0 ORDER BY due");
}

} // namespace countersign
