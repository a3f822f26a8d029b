#include "executor/overview/Matters.h"

#include "api/QueueEntries.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::matters {

namespace {

void addFirstFew(std::vector<Matter>& all, const std::vector<Matter>& more)
{
    all.insert(all.end(), more.begin(), more.begin() + std::min<qint64>(std::ssize(more), kMostOfAKind));
}

Matter matterOfDelivery(const Request& request, MatterKind kind, const DeliveryCase& found)
{
    const DeliveryView seen = view::delivery(request.store(), found.delivery, found.subject);
    return {.kind = kind,
            .id = seen.id,
            .name = seen.name,
            .time = seen.created,
            .detail = seen.detail.section('\n', 0, 0),
            .destination = seen.destination,
            .state = seen.state};
}

/// `files` are those of one entry of the queue.
Matter matterOfEntry(const std::vector<ArtifactView>& files)
{
    const ArtifactView& first = *std::ranges::min_element(files, {}, &ArtifactView::created);
    if (first.state == ArtifactState::Returned) {
        Matter returned{MatterKind::ReturnedToCaller, first.id, first.name, first.created};
        for (const DecisionView& decision : orEmpty(first.decisions)) {
            if (decision.action == Action::Return) {
                returned.by = decision.signer;
                returned.detail = decision.reason;
            }
        }
        return returned;
    }
    Matter entry{.kind = MatterKind::Waiting,
                 .id = first.id,
                 .name = isTasksOwn(first) ? first.title.value_or(first.name) : first.name,
                 .time = first.created,
                 .by = first.requester,
                 .files = std::ssize(files)};
    QStringList& codes = entry.codes.emplace();
    for (const ArtifactView& file : files) {
        entry.proof = entry.proof ? entry.proof : file.proof;
        for (const Finding& finding : file.findings) {
            if (finding.severity != Severity::Info && !codes.contains(finding.code))
                codes.append(finding.code);
        }
    }
    return entry;
}

} // namespace

void addDeliveries(const Request& request, const Activity& activity, Overview& overview)
{
    std::vector<Matter> doubted;
    for (const QString& id : activity.uncertainDeliveries) {
        const auto found = findDelivery(request.store(), request.caller, id);
        if (found && checkIsReviewer(found->subject) && found->delivery.state == DeliveryState::Uncertain
            && request.caller.holds(Role::Analyst, found->delivery.tenant))
            doubted.push_back(matterOfDelivery(request, MatterKind::Uncertain, *found));
    }
    addFirstFew(overview.decisions, doubted);

    for (const QString& id : activity.latestDeliveries) {
        const auto found = findDelivery(request.store(), request.caller, id);
        if (!found)
            continue;
        const Matter sent = matterOfDelivery(request, MatterKind::Delivery, *found);
        overview.hasSigned |= sent.state != DeliveryState::Failed;
        if ((sent.state == DeliveryState::Accepted || sent.state == DeliveryState::Verified)
            && (!overview.lastArrival || overview.lastArrival->time < sent.time))
            overview.lastArrival = sent;
        if (std::ranges::count(overview.decisions, id, &Matter::id) == 0)
            overview.lately.push_back(sent);
    }
}

Result<> addWaiting(const Request& request, Overview& overview)
{
    if (std::ranges::none_of(request.caller.grants, [](const Grant& grant) {
            return grant.role == Role::Analyst || grant.role == Role::Security;
        }))
        return {};
    QMap<QString, std::vector<ArtifactView>> entries;
    for (const char* search : {"is:ready", "is:returned"}) {
        QueuePage page = TRY(decode<QueuePage>(TRY(handle::listQueue(request, {{.search = search}}))));
        overview.moreWaiting |= page.next && !page.items.empty();
        for (ArtifactView& file : page.items) {
            if (waitsOnCaller(file))
                entries[queueEntryOf(file)].push_back(std::move(file));
        }
    }
    std::vector<Matter> waiting;
    waiting.reserve(entries.size());
    for (const std::vector<ArtifactView>& files : std::as_const(entries))
        waiting.push_back(matterOfEntry(files));
    std::ranges::stable_sort(waiting, {}, &Matter::time);
    overview.waiting = std::ssize(waiting);
    if (!waiting.empty() && !overview.moreWaiting)
        overview.oldestWaiting = waiting.front().time;
    addFirstFew(overview.decisions, waiting);
    return {};
}

void addQuarantined(const Request& request, const ActivitySearch& search, Overview& overview)
{
    QueueSearch wanted{.policies = QStringList(), .states = {ArtifactState::Quarantined}};
    for (const auto& [tenant, policies] : search.policies.asKeyValueRange()) {
        if (request.caller.holds(Role::Security, tenant))
            wanted.tenants.append(tenant);
        for (const QString& policy : policies)
            wanted.policies->append(tenant + '/' + policy);
    }
    std::vector<Matter> held;
    for (const Cursor& place : request.store().openArtifacts(wanted, {}, search.mostListed).found) {
        const auto found = findArtifact(request.store(), request.caller, place.id);
        // A pause is lifted as a whole, and not file by file.
        if (found && checkIsReviewer(*found) && !found->artifact.isPaused)
            held.push_back({.kind = MatterKind::Quarantined,
                            .id = place.id,
                            .name = found->artifact.name,
                            .time = place.created,
                            .by = found->artifact.requester,
                            .codes = blockingCodesOf(found->artifact.inspection.findings)});
    }
    addFirstFew(overview.decisions, held);
}

void addRequests(const Request& request, const Activity& activity, Overview& overview)
{
    std::vector<Matter> open;
    for (const AskRecord& ask : activity.openAsks) {
        if (!request.caller.holds(Role::Admin, ask.tenant))
            continue;
        Matter& wish = open.emplace_back(
            Matter{MatterKind::AddressRequest, ask.id, ask.address, ask.created, ask.asker, ask.reason});
        if (ask.exception) {
            wish.kind = MatterKind::ExceptionRequest;
            wish.codes = QStringList{ask.exception->code};
        }
    }
    addFirstFew(overview.decisions, open);
}

void addToolChanges(const Request& request, Overview& overview)
{
    std::vector<Matter> changed;
    for (const ToolChange& change :
         handle::listToolChanges(request, {}).value_or(ListToolChanges::Reply()).items)
        changed.push_back({.kind = MatterKind::ToolChange,
                           .id = change.id,
                           .name = change.tool,
                           .time = change.noticed,
                           .destination = change.server});
    addFirstFew(overview.decisions, changed);
}

void addDecided(const Request& request, const Activity& activity, Overview& overview)
{
    static const QMap<Action, MatterKind> kinds{{Action::Return, MatterKind::Returned},
                                                {Action::Reject, MatterKind::Rejected},
                                                {Action::Release, MatterKind::Released}};
    for (const QString& id : activity.latestDecided) {
        const auto found = findArtifact(request.store(), request.caller, id);
        if (!found)
            continue;
        const QString name = view::artifact(request.store(), *found, view::Detail::Brief).name;
        for (const DecisionView& decision : view::decisions(request.store(), *found)) {
            if (kinds.contains(decision.action))
                overview.lately.push_back(
                    {kinds[decision.action], id, name, decision.time, decision.signer, decision.reason});
        }
    }
}

std::vector<Revision> latestRevisions(const Request& request)
{
    constexpr size_t kMostRevisions = 2;
    const CachedStore& store = request.store();
    std::vector<PolicyRecord> changed;
    for (const QString& tenant : request.caller.tenants())
        std::ranges::copy_if(store.currentPolicies(tenant), std::back_inserter(changed),
                             [](const PolicyRecord& policy) { return policy.version > 1; });
    std::ranges::sort(changed, std::greater(), &PolicyRecord::created);
    changed.resize(std::min(changed.size(), kMostRevisions));
    std::vector<Revision> revisions;
    revisions.reserve(changed.size());
    for (const PolicyRecord& policy : changed)
        revisions.emplace_back(policy,
                               referenced(store.policy(policy.tenant, policy.name, policy.version - 1)));
    return revisions;
}

Result<Matter> describeRevision(const Revision& revision)
{
    const auto& [current, earlier] = revision;
    const Policy before = TRY(Policy::parse(earlier.source));
    const Policy after = TRY(Policy::parse(current.source));
    Matter change{.kind = MatterKind::PolicyChange,
                  .id = current.tenant + '/' + current.name,
                  .name = current.name,
                  .time = current.created,
                  .by = current.author,
                  .version = current.version};
    if (const std::vector<PolicyChange> changes = diffPolicies(before, after); !changes.empty()) {
        const PolicyChange& widest = *std::ranges::min_element(changes, {}, &PolicyChange::direction);
        change.detail = widest.sentence;
        change.direction = widest.direction;
    }
    return change;
}

} // namespace countersign::matters
