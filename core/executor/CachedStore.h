#pragma once

#include "executor/server/ChangeTracker.h"
#include "policy/Contract.h"
#include "sandbox/CellSite.h"
#include "store/Store.h"

#include <QCache>
#include <QPointer>

namespace countersign {

/// A task with the two sets of rules that govern it: those it ran under, and those in force now.
struct TaskContext {
    TaskRecord task;
    Contract contract;
    PolicyRecord currentVersion;
    Policy current;
    Result<> unpaused; ///< An error while its policy is paused.
    Time newestSecret; ///< Of its tenant's.

    Shares shares() const { return std::min(contract.terms().execution.shares, current.execution.shares); }
    /// The highest of its policy's, then and now, and of the earlier files that it was given.
    Classification classification() const;
    /// Whether an artifact's findings hold for the policy and the secrets as they are now.
    bool isCheckCurrent(const ArtifactRecord& artifact) const
    {
        return artifact.checkedVersion == currentVersion.version && artifact.checkedSecrets >= newestSecret;
    }
};

/// The store as the workflow uses it: with a clock that never runs back, policies already parsed, and word
/// of every change.
class CachedStore : public Store {
public:
    using Listener = std::function<void(const Event&)>;

    CachedStore(Home home, Clock clock);

    const Home& home() const { return m_home; }
    ChangeTracker& changes() { return m_changes; }
    /// It is told of each commit for as long as `owner` lives.
    void listen(const QObject* owner, Listener listener)
    {
        m_listeners.emplace_back(owner, std::move(listener));
    }

    /// Never behind the log, so that turning the clock back revives nothing that has expired.
    Time now() const;
    Time systemNow() const { return m_clock(); }
    /// Whether the clock has leapt ahead, and the operator has not yet vouched for it. Nothing is erased by
    /// such a clock.
    bool doubtsClock() const;
    void commit(const Event& event, const Store::Change& change = {});
    /// Commits at the system's time, which becomes the clock's floor.
    void commitAndResetClock(const Event& event, const Store::Change& change);

    /// A decision that could not be stored may have been a revocation, so it voids every unspent approval.
    /// Call this before acting on any.
    void voidApprovalsIfDecisionWasLost();

    Result<> checkNotPaused(const QString& tenant, const QString& policy) const;

    /// As the store has them now. Every request asks, and checking a key takes a while.
    std::optional<Principal> principal(const QString& id) const;
    /// The same. Most lists ask, and a policy's text can be long.
    std::vector<PolicyRecord> currentPolicies(const QString& tenant) const;
    Policy parsed(const PolicyRecord& record) const;
    /// For one that was parsed elsewhere.
    void remember(const QString& source, const Policy& policy) const;
    TaskContext context(const TaskId& taskId) const;
    TaskContext contextOf(const TaskRecord& task) const;

    /// Where its cells run from now on. Call it before any does.
    void useCluster(std::shared_ptr<Cluster> cluster) { m_cluster = std::move(cluster); }
    /// For a new task. Fails if it could not run.
    Result<CellSite> siteFor(const ExecutionRule& rule) const;
    CellSite siteOf(const TaskRecord& task, const Policy& terms) const;

private:
    void commitAt(Time time, bool isDoubted, const Event& event, const Store::Change& change);

    Home m_home;
    Clock m_clock;
    std::shared_ptr<Cluster> m_cluster;
    ChangeTracker m_changes;
    mutable Time m_floor;
    mutable QCache<QString, Policy> m_policies;
    mutable QHash<QString, std::vector<PolicyRecord>> m_currentPolicies; ///< By tenant.
    mutable QHash<QString, std::optional<Principal>> m_principals;
    mutable QCache<QString, TaskContext>
        m_terms; ///< What tasks that were asked for alike share, until the rules change.
    mutable bool m_doubtsClock;
    mutable Duration m_bootTime; ///< What the clock less the time since boot was, when last read.
    std::vector<std::pair<QPointer<const QObject>, Listener>> m_listeners;
};

/// A record that another one refers to, and so must exist.
template <class Record>
Record referenced(std::optional<Record> record)
{
    if (!record)
        throw StoreFailure({ErrorCode::Storage, "A stored record refers to one that is missing."});
    return std::move(*record);
}

} // namespace countersign
