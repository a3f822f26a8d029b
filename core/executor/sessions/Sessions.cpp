#include "executor/sessions/Sessions.h"

namespace countersign {

Sessions::Sessions(std::optional<qint64> mostInCluster)
    : m_mostInTenant(mostInCluster.value_or(kMaxInTenant))
    , m_mostInAll(mostInCluster.value_or(kMaxInAll))
{
}

qint64 Sessions::countThose(const std::function<bool(const TaskRecord&)>& counts) const
{
    return std::ranges::count_if(m_open, [&](const auto& open) {
        const TaskRecord& task = open.second->live->task;
        return !task.isRealRun() && counts(task);
    });
}

qint64 Sessions::countIn(const QString& tenant) const
{
    return countThose([&](const TaskRecord& task) { return task.tenant == tenant; });
}

Result<> Sessions::checkRoom(const TaskRecord& task) const
{
    if (countThose([&](const TaskRecord& open) { return open.requesterId == task.requesterId; }) >= kMaxEach)
        return fail(ErrorCode::LimitBusy,
                    QString("You have %1 sessions open, which is the limit. End one first.").arg(kMaxEach));
    if (countIn(task.tenant) >= m_mostInTenant)
        return fail(ErrorCode::LimitBusy,
                    QString("This tenant has %1 sessions open, which is the limit.").arg(m_mostInTenant));
    if (countThose([](const TaskRecord&) { return true; }) >= m_mostInAll)
        return fail(ErrorCode::LimitBusy, "The executor has no room for another session. Try again soon.");
    return {};
}

void Sessions::prepare(const Policy& policy, const CellSite& site)
{
    if (std::ranges::any_of(policy.inputs, [](const InputRule& input) { return !input.columns.empty(); }))
        m_inspectors.prepare();
    const ExecutionRule& rule = policy.execution;
    m_cells.prepare({.limits = {rule.timeout, rule.memory, rule.disk, rule.processes}, .site = site});
}

void Sessions::host(const std::shared_ptr<LiveTask>& live, const std::function<void(const Attempt&)>& ended)
{
    m_cells.noteOpenSessions(count() + 1);
    LiveSession* session = (m_open[live->task.id] = std::make_unique<LiveSession>(live)).get();
    (live->task.isRealRun() ? m_realWorkers : m_workers)
        .run(
            live->task.tenant,
            [this, session](const std::stop_token& shutdown) {
                const std::stop_callback forward(shutdown,
                                                 [&] { session->live->cancellation.request_stop(); });
                return session->serve(m_cells);
            },
            [this, id = live->task.id, ended](const Attempt& last) {
                const auto gone = m_open.extract(id);
                m_cells.noteOpenSessions(count());
                gone.mapped()->jobs.abandon(endOfSession(last.error));
                ended(last);
            });
}

LiveSession* Sessions::find(const QString& taskId) const
{
    const auto found = m_open.find(taskId);
    return found == m_open.end() ? nullptr : found->second.get();
}

void Sessions::stop()
{
    m_workers.stop();
    m_realWorkers.stop();
}

void Sessions::onMainThread(std::function<void()> work)
{
    QMetaObject::invokeMethod(&m_context, std::move(work), Qt::QueuedConnection);
}

} // namespace countersign
