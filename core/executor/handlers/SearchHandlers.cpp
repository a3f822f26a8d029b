#include "executor/access/Titles.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"
#include "store/NameSearch.h"

namespace countersign::handle {
namespace {

using Hits = std::vector<SearchHit>;

constexpr qsizetype kMaxSearchChars = 400;
constexpr qint64 kMostNamesChecked = 200; // At once, so that other requests come between.

/// A search that is under way. It holds only ids, since what the caller may see can change meanwhile.
struct Hunt {
    NameSearch search;
    qint64 count = 0;
    qint64 batch = 0;
    QStringList files;
    QStringList tasks;
};

bool hasEveryWord(const QStringList& texts, const QStringList& words)
{
    const QString folded = QueueSearch::folded(texts.join(' '));
    return std::ranges::all_of(words, [&](const QString& word) { return folded.contains(word); });
}

std::optional<SearchHit> fileHit(const Request& request, const ArtifactId& id)
{
    const auto found = findArtifact(request.store(), request.caller, id);
    if (!found)
        return std::nullopt;
    const ArtifactRecord& file = found->artifact;
    SearchHit hit{.kind = HitKind::File,
                  .id = file.id,
                  .name = view::keptName(*found),
                  .about = titleAsSeen(found->context, found->visibility),
                  .tenant = file.tenant,
                  .requester = file.requester,
                  .created = file.created,
                  .fileState = file.state};
    if (const auto sent = request.store().deliveriesOf(file.id); !sent.empty()) {
        hit.delivery = sent.back().id;
        hit.deliveryState = sent.back().state;
    }
    return hit;
}

std::optional<SearchHit> taskHit(const Request& request, const TaskId& id)
{
    const auto found = findTask(request.store(), request.caller, id);
    if (!found)
        return std::nullopt;
    const TaskRecord& task = found->task;
    return SearchHit{.kind = HitKind::Task,
                     .id = task.id,
                     .name = titleAsSeen(*found, visibilityOfArtifacts(request.caller, *found)),
                     .about = task.policy,
                     .tenant = task.tenant,
                     .requester = task.requester,
                     .created = task.created,
                     .taskState = task.state};
}

/// Of the kinds that are few enough to look at every one.
Hits hitsAmongRules(const Request& request)
{
    const CachedStore& store = request.store();
    const QStringList tenants = request.caller.tenants();
    Hits all;
    for (const ComparisonRecord& saved : store.comparisonsOf(request.caller.id)) {
        if (tenants.contains(saved.tenant))
            all.push_back({HitKind::Comparison, saved.id, saved.name, {}, saved.tenant});
    }
    for (const QString& tenant : tenants) {
        for (const PolicyRecord& policy : store.currentPolicies(tenant))
            all.push_back({HitKind::Policy, tenant + '/' + policy.name, policy.name,
                           store.parsed(policy).result, tenant});
    }
    const QStringList inView = request.tenantsInView();
    for (const NamedAccount& account : store.namedAccounts()) {
        const PrincipalView shown = view::principal({.name = account.name, .grants = account.grants}, inView);
        if (!shown.grants.empty())
            all.push_back({account.isAgent ? HitKind::Agent : HitKind::Person, account.name,
                           account.displayName.isEmpty() ? account.name : account.displayName,
                           namesOfAll(shown.roles).join(", "), shown.tenants().join(", ")});
    }
    return all;
}

SearchHits gather(const Request& request, const Hunt& hunt)
{
    SearchHits hits;
    const auto take = [&](const std::optional<SearchHit>& hit) {
        if (hit && std::ranges::count(hits.items, hit->kind, &SearchHit::kind) < hunt.count)
            hits.items.push_back(*hit);
    };
    for (const QString& id : hunt.files)
        take(fileHit(request, id));
    for (const QString& id : hunt.tasks)
        take(taskHit(request, id));
    for (const SearchHit& hit : hitsAmongRules(request)) {
        const bool isAccount = hit.kind == HitKind::Person || hit.kind == HitKind::Agent;
        if (hasEveryWord({hit.name, hit.about, isAccount ? hit.id : QString()}, hunt.search.words))
            take(hit);
    }
    std::ranges::stable_sort(hits.items, {}, &SearchHit::kind);
    return hits;
}

/// Keeps one that the store found, if the words are in what the caller is shown of it. Otherwise a hit would
/// confirm a guess at what is withheld.
void consider(const Request& request, Hunt& hunt, const QString& id)
{
    const CachedStore& store = request.store();
    const bool isFile = hunt.search.among == NameSearch::Among::Files;
    const auto hit = isFile ? fileHit(request, id) : taskHit(request, id);
    if (hit && !hit->name.isEmpty()
        && hasEveryWord({hit->name, isFile ? hit->about : QString()}, hunt.search.words)) {
        (isFile ? hunt.files : hunt.tasks) << id;
        return;
    }
    const TaskContext context = store.context(isFile ? referenced(store.artifact(id)).task : TaskId(id));
    const TaskRecord& task = context.task;
    const QString version
        = QStringList{task.tenant, task.policy, QString::number(task.policyVersion)}.join('/');
    if (visibilityOfArtifacts(request.caller, context) != Visibility::Reviewer
        && !hunt.search.closedVersions.contains(version))
        hunt.search.closedVersions << version;
}

/// Goes through the files and then the tasks, until it has enough that the caller may see.
Result<> goOnHunting(const Request& request, const Hunt& sofar, const Respond<SearchHits>& respond)
{
    return request.after(
        request.executor.searches, respond,
        [find = request.store().nameFinder(sofar.search, sofar.batch)](const std::stop_token&) {
            return find();
        },
        [sofar, respond](const Request& again, const Result<std::vector<Cursor>>& found) -> Result<> {
            if (!found)
                return Failure(found.error());
            Hunt hunt = sofar;
            const bool isForFiles = hunt.search.among == NameSearch::Among::Files;
            const auto hasEnough
                = [&] { return (isForFiles ? hunt.files : hunt.tasks).size() >= hunt.count; };
            for (auto place = found->begin(); place != found->end() && !hasEnough(); ++place)
                consider(again, hunt, place->id);

            if (!hasEnough() && std::ssize(*found) == hunt.batch) {
                hunt.search.after = found->back();
                hunt.batch = std::min(hunt.batch * 2, kMostNamesChecked);
            } else if (isForFiles) {
                hunt.search.among = NameSearch::Among::Tasks;
                hunt.search.after = {};
                hunt.batch = hunt.count;
            } else {
                respond(gather(again, hunt));
                return {};
            }
            if (!respond.isAwaited())
                return fail(ErrorCode::Conflict, "Nobody waits for this search any more.");
            return goOnHunting(again, hunt, respond);
        });
}

} // namespace

Result<> search(const Request& request, const Search& asked, const Respond<SearchHits>& respond)
{
    if (asked.words.size() > kMaxSearchChars || asked.count < 1 || asked.count > Search::kMostOfAKind)
        return fail(ErrorCode::Usage,
                    QString("A search takes up to %1 characters, and finds from 1 to %2 of each kind.")
                        .arg(kMaxSearchChars)
                        .arg(Search::kMostOfAKind));
    const CachedStore& store = request.store();
    const QString text = QueueSearch::folded(asked.words).simplified();
    Hunt hunt{{.words = text.split(' ', Qt::SkipEmptyParts),
               .tenants = request.caller.tenants(),
               .requester = request.caller.name},
              asked.count,
              asked.count};

    const auto delivery = store.delivery(text);
    for (const auto& hit :
         {fileHit(request, delivery ? delivery->artifact : ArtifactId(text)), taskHit(request, text)}) {
        if (hit) {
            respond(SearchHits{{*hit}});
            return {};
        }
    }
    hunt.search.policies = policiesReviewedBy(store, request.caller);
    return goOnHunting(request, hunt, respond);
}

} // namespace countersign::handle
