#pragma once

#include "policy/Contract.h"
#include "store/Store.h"

#include <QCache>

namespace countersign {

/// A task with the two sets of rules that govern it: those it ran under, and those in force now.
struct Dossier {
    TaskRecord task;
    Contract contract;
    PolicyRecord currentVersion;
    Policy current;
};

/// The store as the workflow uses it: with a clock that never runs back, policies already parsed, and word
/// of every change.
class Ledger {
public:
    using Listener = std::function<void(const QString& tenant)>;

    Ledger(Home home, Clock clock);

    const Home& home() const { return m_home; }
    const Store& store() const { return m_store; }
    void setListener(Listener listener) { m_listener = std::move(listener); }

    /// Never behind the log, so that turning the clock back revives nothing that has expired.
    Time now() const;
    Time systemNow() const { return m_clock(); }
    void commit(const Event& event, const Store::Change& change = {});
    /// Commits at the system's time, which becomes the clock's floor.
    void commitAndResetClock(const Event& event, const Store::Change& change);

    Policy parsed(const PolicyRecord& record) const;
    Dossier dossier(const QString& taskId) const;

private:
    void commitAt(Time time, const Event& event, const Store::Change& change);

    Home m_home;
    Clock m_clock;
    Store m_store;
    mutable Time m_floor;
    mutable QCache<QString, Policy> m_policies;
    Listener m_listener;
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
