#include "base/Ids.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "sandbox/InspectorCell.h"

namespace countersign::handle {

namespace {

constexpr qsizetype kMaxSavedNameChars = 80;
constexpr size_t kMaxSavedComparisons = 200;
constexpr qint64 kMaxSettingsBytes = 32 * kKiB;

constexpr Duration kLongestInterval = 24h * 366;

SavedComparison describeSaved(const ComparisonRecord& saved)
{
    const bool isScheduled = saved.every > 0ms;
    return {saved.id,
            saved.name,
            saved.settings.policy,
            saved.settings,
            isScheduled ? describeDuration(saved.every) : QString(),
            isScheduled ? formatTime(saved.due) : QString(),
            saved.lastTask,
            saved.problem};
}

/// Each person's are their own.
Result<ComparisonRecord> findSaved(const Request& request, const QString& name)
{
    for (const ComparisonRecord& saved : request.store().comparisonsOf(request.caller.id)) {
        if (saved.name == name.trimmed() && request.caller.tenants().contains(saved.tenant))
            return saved;
    }
    return noSuch("saved comparison", name);
}

SavedComparison commitSaved(const Request& request, const QString& event, const ComparisonRecord& saved)
{
    request.store().commit({event, saved.tenant, request.caller.name, {{"comparison", saved.id}}},
                           [&](Store::Writer& writer) { writer.put(saved); });
    request.executor.scheduler.review();
    return describeSaved(saved);
}

} // namespace

/// Nothing is stored. Where the policy lists the columns, the rest are not this person's to see.
Result<> sampleInput(const Request& request, const SampleInput& asked, const Respond<TableSamples>& respond)
{
    const QString name = asked.input;
    const Upload upload = request.peer.uploads.take(name);
    const Policy policy = request.store().parsed(TRY(policyOf(request, asked)));
    TRY(checkPermitted(policy, request.caller));
    const InputRule* rule = policy.input(name);
    if (!rule || (rule->source.isEmpty() && !upload.content))
        return fail(ErrorCode::Usage, "No file was sent.");
    if (!rule->columns.empty()) {
        respond(TableSamples{{{.columns = rule->columnNames()}}});
        return {};
    }
    if (!rule->source.isEmpty() && !reviewsUnder(policy, request.caller))
        return fail(ErrorCode::RoleMissing, "Only the policy's reviewers may look into its source.");
    request.executor.previews.run(
        policy.tenant,
        [rule = *rule, encoding = asked.encoding, blobs = request.store().blobs(),
         order = InputOrder{.uploads = {{name, upload}},
                            .home = request.store().home(),
                            .outbound = &request.executor.outbound,
                            .tenant = referenced(request.store().tenant(policy.tenant))}](
            const std::stop_token& stop) -> Result<TableSamples> {
            const Upload file = TRY(contentOf(rule, order, blobs, stop));
            return TRY(InspectorCell::start(stop))
                .sample({file.fileName.section('/', -1), &file.content->file()},
                        {rule.sheet, encoding.isEmpty() ? rule.encoding : encoding});
        },
        respond);
    return {};
}

Result<> samplePage(const Request& request, const SamplePage& asked, const Respond<TaskTicket>& respond)
{
    const PolicyRecord policy = TRY(policyOf(request, asked));
    TRY(checkPermitted(request.store().parsed(policy), request.caller));
    TRY(request.store().parsed(policy).network.check("GET", TRY(Url::parse(asked.url))));
    return request.executor.runner.start({.requester = request.caller,
                                          .policy = policy,
                                          .comparison = ComparisonJob{.url = asked.url},
                                          .title = "A preview of " + asked.url},
                                         answerWithTask(respond));
}

Result<> runComparison(const Request& request, const RunComparison& asked, const Respond<TaskTicket>& respond)
{
    Uploads uploads = std::exchange(request.peer.uploads, {});
    const QString name = asked.name.isEmpty() ? QString() : TRY(findSaved(request, asked.name)).name;
    return startComparison(request.store(), request.executor.runner, request.caller,
                           {asked.settings, asked.supersedes, name, asked.title}, uploads,
                           answerWithTask(respond));
}

Result<SavedComparison> saveComparison(const Request& request, const SaveComparison& asked)
{
    const QString name = asked.name.trimmed();
    if (name.isEmpty() || name.size() > kMaxSavedNameChars)
        return fail(ErrorCode::Usage,
                    QString("A comparison's name has 1 to %1 characters.").arg(kMaxSavedNameChars));
    Comparison comparison = asked.settings;
    const Policy policy = request.store().parsed(
        TRY(findPolicy(request.store(), request.caller, comparison.policy, comparison.tenant)));
    TRY(checkPermitted(policy, request.caller));
    TRY(comparison.jobUnder(policy));
    const auto earlier = findSaved(request, asked.name);
    if (compactJson(encodeObject(comparison)).size() > kMaxSettingsBytes
        || (!earlier && request.store().comparisonsOf(request.caller.id).size() >= kMaxSavedComparisons))
        return fail(ErrorCode::InputInvalid, QString("You can save %1 comparisons, of %2 each.")
                                                 .arg(kMaxSavedComparisons)
                                                 .arg(describeSize(kMaxSettingsBytes)));

    ComparisonRecord saved = earlier.value_or(ComparisonRecord{
        .id = newId("cmp"), .name = name, .ownerId = request.caller.id, .created = request.store().now()});
    saved.tenant = comparison.tenant = policy.tenant;
    saved.settings = comparison;
    if (!comparison.needsNoFile())
        saved.every = {};
    return commitSaved(request, "comparison.saved", saved);
}

Result<SavedComparison> scheduleComparison(const Request& request, const ScheduleComparison& asked)
{
    ComparisonRecord saved = TRY(findSaved(request, asked.name));
    saved.every = asked.every;
    if (saved.every == 0ms)
        return commitSaved(request, "comparison.unscheduled", saved);

    if (saved.every < Scheduler::kShortestInterval || std::max(saved.every, asked.first) > kLongestInterval)
        return fail(ErrorCode::Usage, "A comparison can run from once a minute to once a year.");
    if (!saved.settings.needsNoFile())
        return fail(ErrorCode::InputInvalid, "Nobody would be there to send its files. Ask an administrator "
                                             "to give each input a source in the policy, and save it again.");
    saved.due = request.store().now() + std::max(asked.first, Duration::zero());
    return commitSaved(request, "comparison.scheduled", saved);
}

Result<SavedComparison> removeComparison(const Request& request, const RemoveComparison& asked)
{
    const ComparisonRecord saved = TRY(findSaved(request, asked.name));
    request.store().commit(
        {"comparison.removed", saved.tenant, request.caller.name, {{"comparison", saved.id}}},
        [&](Store::Writer& writer) { writer.remove(saved); });
    return describeSaved(saved);
}

Result<SavedComparison> getComparison(const Request& request, const GetComparison& asked)
{
    return findSaved(request, asked.name).map(describeSaved);
}

Result<ListPage<SavedComparison>> listComparisons(const Request& request, const ListComparisons&)
{
    ListComparisons::Reply page;
    for (const ComparisonRecord& saved : request.store().comparisonsOf(request.caller.id)) {
        if (request.caller.tenants().contains(saved.tenant))
            page.items.push_back(describeSaved(saved));
    }
    return page;
}

} // namespace countersign::handle
