#include "store/Records.h"

#include "base/Ids.h"
#include "store/QueueSearch.h"

namespace countersign {

namespace {

constexpr QLatin1StringView kStandInSuffix("-rehearsed");

Finding pauseFinding()
{
    return {.code = "task.paused",
            .where = kWholeFile,
            .message = "Work under this policy is paused. Resuming it lifts this quarantine."};
}

} // namespace

const Grant* Principal::grant(Role role, const QString& tenant) const
{
    const auto found
        = std::ranges::find_if(grants, [&](const Grant& g) { return g.role == role && g.tenant == tenant; });
    return found == grants.end() ? nullptr : &*found;
}

QStringList Principal::tenants() const
{
    return tenantsOf(grants);
}

QString PolicyRecord::newEpoch()
{
    constexpr qsizetype kEpochBytes = 16;
    return randomBytes(kEpochBytes).toHex();
}

TaskRecord TaskRecord::runningNothing(const PolicyRecord& policy, const Principal& requester, Time now)
{
    return {.id = newId("task"),
            .tenant = policy.tenant,
            .policy = policy.name,
            .policyVersion = policy.version,
            .requesterId = requester.id,
            .requester = requester.name,
            .kind = TaskKind::Submission,
            .state = TaskState::Succeeded,
            .exitCode = 0,
            .created = now,
            .expires = now,
            .ended = now};
}

Row TaskRecord::toSearchableRow() const
{
    const QString kept = erased == Erased::Everything ? QString() : title;
    Row row = toRow(*this);
    row["title"] = kept;
    row["folded_title"] = QueueSearch::folded(kept);
    return row;
}

ArtifactRecord ArtifactRecord::madeBy(const TaskRecord& task, const QString& name, const Digest& digest,
                                      qint64 size, Time now)
{
    return {.id = newId("art"),
            .tenant = task.tenant,
            .task = task.id,
            .name = name,
            .digest = digest,
            .size = size,
            .created = now,
            .policy = task.policy,
            .policyVersion = task.policyVersion,
            .requester = task.requester,
            .title = task.title};
}

ArtifactId ArtifactRecord::standInFor(const ArtifactId& real)
{
    return real.isEmpty() ? real : ArtifactId(real + kStandInSuffix);
}

ArtifactId ArtifactRecord::knownAs(const ArtifactId& id)
{
    return id.endsWith(kStandInSuffix) ? ArtifactId(id.chopped(kStandInSuffix.size())) : id;
}

bool ArtifactRecord::isClosed() const
{
    using enum ArtifactState;
    return state == Returned || state == Rejected || state == Superseded || state == Deleted;
}

Row ArtifactRecord::toSearchableRow() const
{
    ArtifactRecord lasting = *this;
    std::erase(lasting.inspection.findings, pauseFinding());
    Row row = toRow(lasting);
    row["folded_name"] = QueueSearch::folded(name + ' ' + title);
    const QStringList causes = isStandIn() ? QStringList() : blockingCodesOf(lasting.inspection.findings);
    row["causes"] = QString(' ' + causes.join(' ') + ' ');
    return row;
}

void ArtifactRecord::completeFromRow()
{
    if (isPaused)
        inspection.findings.insert(inspection.findings.begin(), pauseFinding());
}

bool DeliveryRecord::hasLeft() const
{
    return state != DeliveryState::Waiting && state != DeliveryState::Failed
           && state != DeliveryState::Cancelled;
}

bool PauseRecord::covers(const QString& otherTenant, const QString& otherPolicy) const
{
    return (tenant.isEmpty() || tenant == otherTenant) && (policy.isEmpty() || policy == otherPolicy);
}

} // namespace countersign
