#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "executor/overview/Matters.h"

namespace countersign::handle {

namespace {

/// What the caller may see of the files that others asked for, under each version of a policy.
class PolicySight {
public:
    explicit PolicySight(const Request& request)
        : m_request(request)
    {
    }

    Visibility under(const QString& tenant, const QString& policy, qint64 version)
    {
        const QString key = QString("%1/%2/%3").arg(tenant, policy, QString::number(version));
        if (!m_known.contains(key)) {
            const CachedStore& store = m_request.store();
            const Policy frozen = store.parsed(referenced(store.policy(tenant, policy, version)));
            const PolicyRecord current = referenced(store.currentPolicy(tenant, policy));
            const auto contract = Contract::narrow(frozen, {});
            m_known[key] = !contract ? Visibility::None
                                     : visibilityOfArtifacts(
                                           m_request.caller,
                                           {{.tenant = tenant}, *contract, current, store.parsed(current)});
        }
        return m_known[key];
    }

    Visibility of(const ActivityCount& count)
    {
        return under(count.tenant, count.policy, count.policyVersion);
    }

private:
    const Request& m_request;
    QHash<QString, Visibility> m_known;
};

ActivitySearch activitySearchFor(const Request& request, Time weekBegan)
{
    ActivitySearch search{
        .requester = request.caller.name, .weekBegan = weekBegan, .mostListed = 2 * matters::kMostOfAKind};
    PolicySight sight(request);
    for (const QString& tenant : request.caller.tenants()) {
        QStringList& names = search.policies[tenant];
        for (const PolicyRecord& policy : request.store().currentPolicies(tenant)) {
            if (sight.under(tenant, policy.name, policy.version) != Visibility::None)
                names.append(policy.name);
        }
    }
    return search;
}

void addHeldCauses(PolicySight& sight, std::vector<HeldCount> held, Overview& overview)
{
    // The last to give a cause its example is the one that stays.
    std::ranges::sort(held, {}, [](const HeldCount& count) {
        return std::pair(count.fate == Fate::Waiting, count.latest);
    });
    QMap<QString, HeldCause> causes;
    for (const HeldCount& count : held) {
        if (sight.of(count) == Visibility::None)
            continue;
        overview.week.at(count.day).held += count.files;
        for (const QString& code : count.causes.split(' ', Qt::SkipEmptyParts)) {
            HeldCause& cause = causes[code];
            cause.code = code;
            cause.files += count.files;
            cause.fates[nameOf(count.fate)] += count.files;
            if (sight.of(count) == Visibility::Reviewer)
                cause.example = count.example;
        }
    }
    overview.causes.assign(causes.cbegin(), causes.cend());
    std::ranges::stable_sort(overview.causes, std::greater(), &HeldCause::files);
}

void addWeekCounts(const Request& request, const Activity& activity, Time weekBegan, Overview& overview)
{
    PolicySight sight(request);
    const auto seen
        = [&](const ActivityCount& count) { return sight.of(count) == Visibility::None ? 0 : count.files; };
    for (qint64 day = 0; day < kDaysInWeek; ++day)
        overview.week.push_back({weekBegan + day * 24h});
    for (const ActivityCount& count : activity.sent) {
        overview.week.at(count.day).sent += seen(count);
        overview.sent += seen(count);
    }
    for (const ActivityCount& count : activity.uncertain)
        overview.uncertain += seen(count);
    for (const QuarantineCount& count : request.store().countQuarantined(overview.tenants))
        overview.quarantined += seen({count.tenant, count.policy, count.policyVersion, 0, count.files});
    addHeldCauses(sight, activity.held, overview);
}

/// What is read away from the main thread.
struct OverviewReading {
    Activity activity;
    std::vector<Matter> policyChanges;
};

Result<Overview> overviewFrom(const Request& request, const ActivitySearch& search,
                              const OverviewReading& reading)
{
    constexpr size_t kMostLately = 5;
    Overview overview{.tenants = request.caller.tenants(), .problems = TRY(health(request, {})).problems};
    overview.paused = std::ranges::any_of(request.store().pauses(), [&](const PauseRecord& pause) {
        return pause.tenant.isEmpty() || overview.tenants.contains(pause.tenant);
    });
    overview.seesFiles = std::ranges::any_of(request.caller.grants, [](const Grant& grant) {
        return grant.role == Role::Analyst || grant.role == Role::Security || grant.role == Role::Support;
    });
    addWeekCounts(request, reading.activity, search.weekBegan, overview);

    matters::addDeliveries(request, reading.activity, overview);
    TRY(matters::addWaiting(request, overview));
    matters::addQuarantined(request, search, overview);
    matters::addRequests(request, reading.activity, overview);
    matters::addToolChanges(request, overview);
    matters::addDecided(request, reading.activity, overview);
    std::ranges::copy_if(
        reading.policyChanges, std::back_inserter(overview.lately),
        [&](const Matter& change) { return overview.tenants.contains(change.id.section('/', 0, 0)); });
    std::ranges::stable_sort(overview.lately, std::greater(), &Matter::time);
    overview.lately.resize(std::min(overview.lately.size(), kMostLately));
    return overview;
}

} // namespace

Result<> getOverview(const Request& request, const GetOverview& asked, const Respond<Overview>& respond)
{
    const ActivitySearch search = activitySearchFor(
        request, asked.weekBegan.value_or(request.store().now() + 1ms - kDaysInWeek * 24h));
    return request.after(
        request.executor.lookups, respond,
        [search, file = request.store().home().storeFile(),
         revisions = matters::latestRevisions(request)](const std::stop_token&) -> Result<OverviewReading> {
            OverviewReading reading{TRY(readActivity(file, search))};
            for (const matters::Revision& revision : revisions) {
                if (const auto change = matters::describeRevision(revision))
                    reading.policyChanges.push_back(*change);
            }
            return reading;
        },
        [search](const Request& again, const Result<OverviewReading>& reading) -> Result<Overview> {
            return overviewFrom(again, search, TRY(reading));
        });
}

} // namespace countersign::handle
