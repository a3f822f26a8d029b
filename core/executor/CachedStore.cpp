#include "executor/CachedStore.h"

#include "base/Json.h"
#include "sandbox/BackEnds.h"

#include <QScopeGuard>

namespace countersign {
namespace {

constexpr qsizetype kCachedPolicyChars = 16 * kMiB;
constexpr qsizetype kCachedTerms = 1024;
constexpr Duration kLongestCredibleLeap = 1h;
constexpr Duration kLongestCredibleSilence = 24h * 30;

/// When the machine started, by a clock that reads `now`. It stays put while that clock keeps time, through
/// sleep too.
Duration bootTimeBy(Time now)
{
    timespec uptime{};
    ::clock_gettime(CLOCK_BOOTTIME, &uptime);
    return now.time_since_epoch() - std::chrono::seconds(uptime.tv_sec);
}

template <class T>
T stillValid(Result<T> result)
{
    if (!result)
        throw StoreFailure(
            {ErrorCode::Storage, "A stored policy can no longer be read. " + result.error().message});
    return std::move(*result);
}

} // namespace

CachedStore::CachedStore(Home home, Clock clock)
    : Store(home, clock())
    , m_home(std::move(home))
    , m_clock(std::move(clock))
    , m_floor(log().lastTime())
    , m_policies(kCachedPolicyChars)
    , m_terms(kCachedTerms)
    , m_doubtsClock(isClockDoubted() || m_clock() - m_floor > kLongestCredibleSilence)
    , m_bootTime(bootTimeBy(m_clock()))
{
}

Time CachedStore::now() const
{
    const Time reading = m_clock();
    const Duration bootTime = bootTimeBy(reading);
    if (bootTime - std::exchange(m_bootTime, bootTime) > kLongestCredibleLeap)
        m_doubtsClock = true;
    m_floor = std::max(m_floor, reading);
    return m_floor;
}

bool CachedStore::doubtsClock() const
{
    std::ignore = now();
    return m_doubtsClock;
}

void CachedStore::commit(const Event& event, const Store::Change& change)
{
    const Time time = now();
    commitAt(time, m_doubtsClock, event, change);
}

void CachedStore::commitAndResetClock(const Event& event, const Store::Change& change)
{
    std::ignore = now();
    commitAt(m_clock(), false, event, change);
}

void CachedStore::commitAt(Time time, bool isDoubted, const Event& event, const Store::Change& change)
{
    auto noteLoss = qScopeGuard([&] {
        if (event.details.contains("decision") && event.name != "artifact.approved")
            reserve().setLostDecision(true);
    });
    const Touched touched = Store::commit(event, time, [&](Store::Writer& writer) {
        if (change)
            change(writer);
        if (isDoubted || m_doubtsClock)
            writer.setClockDoubted(isDoubted);
    });
    noteLoss.dismiss();
    m_changes.note(touched);
    if (touched.kind == ChangeKind::Rules) {
        m_principals.clear();
        m_currentPolicies.clear();
        m_terms.clear();
    }
    m_floor = time;
    m_doubtsClock = isDoubted;
    for (const auto& [owner, listener] : m_listeners) {
        if (owner)
            listener(event);
    }
}

void CachedStore::voidApprovalsIfDecisionWasLost()
{
    if (!reserve().hasLostDecision())
        return;
    commit({"approvals.voided"}, [this](Store::Writer& writer) {
        for (const PolicyRecord& current : policiesUnder({}))
            writer.renewEpoch(current);
    });
    reserve().setLostDecision(false);
}

Result<> CachedStore::checkNotPaused(const QString& tenant, const QString& policy) const
{
    for (const PauseRecord& pause : pauses()) {
        if (pause.covers(tenant, policy))
            return fail(ErrorCode::TaskPaused, QString("Work under \"%1\" is paused.").arg(policy));
    }
    return {};
}

std::optional<Principal> CachedStore::principal(const QString& id) const
{
    if (!m_principals.contains(id))
        m_principals.insert(id, Store::principal(id));
    return m_principals.value(id);
}

std::vector<PolicyRecord> CachedStore::currentPolicies(const QString& tenant) const
{
    if (!m_currentPolicies.contains(tenant))
        m_currentPolicies.insert(tenant, Store::currentPolicies(tenant));
    return m_currentPolicies.value(tenant);
}

void CachedStore::remember(const QString& source, const Policy& policy) const
{
    m_policies.insert(source, new Policy(policy), std::max<qsizetype>(source.size(), kKiB));
}

Policy CachedStore::parsed(const PolicyRecord& record) const
{
    if (const Policy* cached = m_policies.object(record.source))
        return *cached;
    Policy policy = stillValid(Policy::parse(record.source));
    remember(record.source, policy);
    return policy;
}

Classification TaskContext::classification() const
{
    Classification highest = std::max(contract.terms().classification, current.classification);
    for (const InputRecord& input : task.inputs)
        highest = std::max(highest, input.classification.value_or(highest));
    return highest;
}

Result<CellSite> CachedStore::siteFor(const ExecutionRule& rule) const
{
    return countersign::siteFor(m_home, m_cluster, rule.isolation, rule.image);
}

CellSite CachedStore::siteOf(const TaskRecord& task, const Policy& terms) const
{
    if (task.image == Digest())
        return {terms.execution.isolation};
    return {terms.execution.isolation, CellImage::withDigest(m_home, task.image), m_cluster};
}

TaskContext CachedStore::context(const TaskId& taskId) const
{
    return contextOf(referenced(task(taskId)));
}

TaskContext CachedStore::contextOf(const TaskRecord& task) const
{
    const QString key = QStringList{task.tenant, task.policy, QString::number(task.policyVersion),
                                    compactJson(encodeObject(task.narrowing))}
                            .join('/');
    if (!m_terms.contains(key)) {
        const PolicyRecord frozen = referenced(policy(task.tenant, task.policy, task.policyVersion));
        const PolicyRecord current = referenced(currentPolicy(task.tenant, task.policy));
        m_terms.insert(key, new TaskContext{{},
                                            stillValid(Contract::narrow(parsed(frozen), task.narrowing)),
                                            current,
                                            parsed(current),
                                            checkNotPaused(task.tenant, task.policy),
                                            newestSecret(task.tenant)});
    }
    TaskContext context = *m_terms.object(key);
    context.task = task;
    return context;
}

} // namespace countersign
