#include "executor/Ledger.h"

#include "base/Json.h"

#include <QScopeGuard>

namespace countersign {
namespace {

constexpr qsizetype kCachedPolicies = 256;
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

Ledger::Ledger(Home home, Clock clock)
    : m_home(std::move(home))
    , m_clock(std::move(clock))
    , m_store(m_home, m_clock())
    , m_floor(m_store.log().lastTime())
    , m_policies(kCachedPolicies)
    , m_terms(kCachedPolicies)
    , m_doubtsClock(m_store.isClockDoubted() || m_clock() - m_floor > kLongestCredibleSilence)
    , m_bootTime(bootTimeBy(m_clock()))
{
}

Time Ledger::now() const
{
    const Time reading = m_clock();
    const Duration bootTime = bootTimeBy(reading);
    if (bootTime - std::exchange(m_bootTime, bootTime) > kLongestCredibleLeap)
        m_doubtsClock = true;
    m_floor = std::max(m_floor, reading);
    return m_floor;
}

bool Ledger::doubtsClock() const
{
    std::ignore = now();
    return m_doubtsClock;
}

void Ledger::commit(const Event& event, const Store::Change& change)
{
    const Time time = now();
    commitAt(time, m_doubtsClock, event, change);
}

void Ledger::commitAndResetClock(const Event& event, const Store::Change& change)
{
    std::ignore = now();
    commitAt(m_clock(), false, event, change);
}

void Ledger::commitAt(Time time, bool isDoubted, const Event& event, const Store::Change& change)
{
    auto noteLoss = qScopeGuard([&] {
        if (event.details.contains("decision") && event.name != "artifact.approved")
            m_store.reserve().setLostDecision(true);
    });
    const Touched touched = m_store.commit(event, time, [&](Store::Writer& writer) {
        if (change)
            change(writer);
        if (isDoubted || m_doubtsClock)
            writer.setClockDoubted(isDoubted);
    });
    noteLoss.dismiss();
    m_freshness.note(touched);
    if (touched.kind == ChangeKind::Rules) {
        m_principals.clear();
        m_terms.clear();
    }
    m_floor = time;
    m_doubtsClock = isDoubted;
    for (const auto& [owner, listener] : m_listeners) {
        if (owner)
            listener(event);
    }
}

void Ledger::voidApprovalsIfDecisionWasLost()
{
    if (!m_store.reserve().hasLostDecision())
        return;
    commit({"approvals.voided"}, [this](Store::Writer& writer) {
        for (const PolicyRecord& policy : m_store.policiesUnder({}))
            writer.renewEpoch(policy);
    });
    m_store.reserve().setLostDecision(false);
}

Result<> Ledger::checkNotPaused(const QString& tenant, const QString& policy) const
{
    for (const PauseRecord& pause : m_store.pauses()) {
        if (pause.covers(tenant, policy))
            return fail(ErrorCode::TaskPaused, QString("Work under \"%1\" has been paused since %2.")
                                                   .arg(policy, formatTime(pause.created)));
    }
    return {};
}

std::optional<Principal> Ledger::principal(const QString& id) const
{
    if (!m_principals.contains(id))
        m_principals.insert(id, m_store.principal(id));
    return m_principals.value(id);
}

Policy Ledger::parsed(const PolicyRecord& record) const
{
    if (const Policy* cached = m_policies.object(record.source))
        return *cached;
    Policy policy = stillValid(Policy::parse(record.source));
    remember(record.source, policy);
    return policy;
}

Dossier Ledger::dossier(const QString& taskId) const
{
    const TaskRecord task = referenced(m_store.task(taskId));
    const QString key = QStringList{task.tenant, task.policy, QString::number(task.policyVersion),
                                    compactJson(task.narrowing)}
                            .join('/');
    if (!m_terms.contains(key)) {
        const PolicyRecord frozen = referenced(m_store.policy(task.tenant, task.policy, task.policyVersion));
        const PolicyRecord current = referenced(m_store.currentPolicy(task.tenant, task.policy));
        m_terms.insert(key, new Dossier{{},
                                        stillValid(Contract::narrow(parsed(frozen),
                                                                    Narrowing::fromJson(task.narrowing))),
                                        current,
                                        parsed(current),
                                        checkNotPaused(task.tenant, task.policy),
                                        m_store.newestSecret(task.tenant)});
    }
    Dossier dossier = *m_terms.object(key);
    dossier.task = task;
    return dossier;
}

} // namespace countersign
