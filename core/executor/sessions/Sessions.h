#pragma once

#include "executor/Workers.h"
#include "executor/sessions/LiveSession.h"
#include "sandbox/SpareInspectors.h"

namespace countersign {

/// The sessions that are open, and the cells that wait for the next ones. Main thread only.
class Sessions {
public:
    static constexpr qint64 kMaxEach = 64; ///< For one requester.
    static constexpr qint64 kMaxInTenant = 128;
    static constexpr qint64 kMaxInAll = 256;

    /// A cluster has a limit of its own, in place of those two.
    explicit Sessions(std::optional<qint64> mostInCluster);

    Result<> checkRoom(const TaskRecord& task) const;
    void prepare(const Policy& policy, const CellSite& site);
    SpareInspectors& inspectors() { return m_inspectors; }
    /// `ended` is called once its cell has gone, and records that.
    void host(const std::shared_ptr<LiveTask>& live, const std::function<void(const Attempt&)>& ended);
    /// Null unless it is open.
    LiveSession* find(const QString& taskId) const;
    qint64 count() const { return std::ssize(m_open); }
    qint64 countIn(const QString& tenant) const;

    /// From any thread.
    void onMainThread(std::function<void()> work);
    void stop();

private:
    /// Real runs count towards no limit, since a requester could tell from that when one ends.
    qint64 countThose(const std::function<bool(const TaskRecord&)>& counts) const;

    const qint64 m_mostInTenant;
    const qint64 m_mostInAll;
    QObject m_context;
    WarmCells m_cells;
    SpareInspectors m_inspectors;
    std::map<QString, std::unique_ptr<LiveSession>> m_open;
    Workers m_workers{static_cast<int>(m_mostInTenant), Workers::Manner::Yielding};
    Workers m_realWorkers{static_cast<int>(m_mostInTenant), Workers::Manner::Yielding};
};

} // namespace countersign
