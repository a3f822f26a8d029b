#pragma once

#include "sandbox/Cell.h"
#include "sandbox/ClusterSettings.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace countersign {

/// Runs cells as Pods, each reached through its exec stream. Kubernetes does the scheduling. Safe on any
/// thread.
class Cluster {
public:
    /// `owner` labels its Pods. Those that an earlier executor of that name has left are deleted.
    Cluster(ClusterSettings settings, QString owner);
    Q_DISABLE_COPY_MOVE(Cluster)
    ~Cluster() = default;

    const ClusterSettings& settings() const { return m_settings; }
    Result<> checkOffers(Isolation isolation) const;

    Result<std::unique_ptr<Cell>> start(const CellSpec& spec, const std::stop_token& stop);
    /// Does not wait.
    void discard(const QString& pod);

private:
    /// Everything that a Pod is given is decided here.
    QJsonObject podFor(const CellSpec& spec, const QString& name) const;
    void sweep(const std::stop_token& stop);

    ClusterSettings m_settings;
    QString m_owner;
    QString m_run; ///< It tells this executor's Pods from an earlier one's.
    std::mutex m_mutex;
    std::condition_variable_any m_hasWork;
    QStringList m_discarded;
    std::jthread m_sweeper;
};

} // namespace countersign
