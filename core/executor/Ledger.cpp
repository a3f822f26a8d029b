#include "executor/Ledger.h"

namespace countersign {
namespace {

constexpr qsizetype kCachedPolicies = 256;

template <class T>
T stillValid(Result<T> result)
{
    if (!result)
        throw StoreFailure(
            {ErrorCode::Storage, "A stored policy can no longer be read. " + result.error().message});
    return std::move(*result);
}

} // namespace

Ledger::Ledger(Home home, Clock clock)
    : m_home(std::move(home))
    , m_clock(std::move(clock))
    , m_store(m_home, m_clock())
    , m_floor(m_store.log().lastTime())
    , m_policies(kCachedPolicies)
{
}

Time Ledger::now() const
{
    m_floor = std::max(m_floor, m_clock());
    return m_floor;
}

void Ledger::commit(const Event& event, const Store::Change& change)
{
    commitAt(now(), event, change);
}

void Ledger::commitAndResetClock(const Event& event, const Store::Change& change)
{
    commitAt(m_clock(), event, change);
}

void Ledger::commitAt(Time time, const Event& event, const Store::Change& change)
{
    m_store.commit(event, time, change);
    m_floor = time;
    if (m_listener)
        m_listener(event.tenant);
}

Policy Ledger::parsed(const PolicyRecord& record) const
{
    if (const Policy* cached = m_policies.object(record.source))
        return *cached;
    Policy policy = stillValid(Policy::parse(record.source));
    m_policies.insert(record.source, new Policy(policy));
    return policy;
}

Dossier Ledger::dossier(const QString& taskId) const
{
    const TaskRecord task = referenced(m_store.task(taskId));
    const PolicyRecord frozen = referenced(m_store.policy(task.tenant, task.policy, task.policyVersion));
    const PolicyRecord current = referenced(m_store.currentPolicy(task.tenant, task.policy));
    return {task, stillValid(Contract::narrow(parsed(frozen), Narrowing::fromJson(task.narrowing))), current,
            parsed(current)};
}

} // namespace countersign
