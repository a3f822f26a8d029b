// The list of tasks, and searches of it.

#include "executor/access/Titles.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"
#include "executor/server/SearchWords.h"
#include "store/TaskSearch.h"

namespace countersign::handle {
namespace {

constexpr qint64 kTasksSearchedAtOnce = 2000;

/// Reads `fasteners from:agent is:failed`.
Result<TaskSearch> taskSearchOf(const Request& request, const QString& text)
{
    static const QMap<QString, TaskState> states{
        {"running", TaskState::Running}, {"done", TaskState::Succeeded}, {"failed", TaskState::Failed}};
    TaskSearch search{.tenants = request.caller.tenants()};
    for (const auto& [word, key, value] : TRY(searchWordsOf(text))) {
        if (key == "is" && value == "preview")
            search.arePreviews = true;
        else if (key == "is" && states.contains(value))
            search.state = states[value];
        else if (key == "is")
            return fail(ErrorCode::Usage, "After is: comes running, done, failed or preview.");
        else if (key == "policy" || key == "from")
            (key == "policy" ? search.policy : search.requester) = value;
        else
            search.words.push_back({QueueSearch::folded(word)});
    }
    const auto accounts
        = search.words.empty() ? std::vector<NamedAccount>() : request.store().namedAccounts();
    for (TaskSearch::Word& word : search.words) {
        if (word.folded.startsWith("task-")) // Its id finds any.
            search.arePreviews.reset();
        for (const NamedAccount& account : accounts) {
            if (QueueSearch::folded(account.displayName).contains(word.folded))
                word.requesters << account.name;
        }
        for (const QString& tenant : search.tenants) {
            for (const PolicyRecord& record : request.store().currentPolicies(tenant)) {
                if (QueueSearch::folded(usualTitle(request.store().parsed(record))).contains(word.folded))
                    word.policies << record.name;
            }
        }
    }
    return search;
}

/// By what the caller is shown of it, so that a search tells nothing of a title that they may not see.
bool isFoundBy(const TaskSearch& search, const TaskSummary& shown, const TaskRecord& record)
{
    const QString text
        = QueueSearch::folded(QStringList{shown.title, shown.policy, shown.requester, shown.task}.join(' '));
    const bool isPreview = record.comparison && record.comparison->fileName.isEmpty();
    return search.arePreviews.value_or(isPreview) == isPreview
           && search.state.value_or(shown.state) == shown.state
           && (search.policy.isEmpty() || search.policy == shown.policy)
           && (search.requester.isEmpty() || search.requester == shown.requester)
           && std::ranges::all_of(search.words, [&](const TaskSearch::Word& word) {
                  return text.contains(word.folded) || word.requesters.contains(shown.requester);
              });
}

} // namespace

Result<ListPage<TaskSummary>> listTasks(const Request& request, const ListTasks& asked)
{
    const TaskSearch search = TRY(taskSearchOf(request, asked.search));
    const auto show = [&](const QString& id) -> Result<TaskSummary> {
        const TaskContext context = TRY(findTask(request.store(), request.caller, id));
        TaskSummary shown = view::summary(request.caller, context);
        if (context.task.id != id || !isFoundBy(search, shown, context.task)) // A real run is listed once.
            return noSuch("task", id);
        return shown;
    };
    const auto find = [&](const Cursor& after) {
        if (!search.narrows())
            return request.store().tasks(search, after, kRecordsPerPage);
        // Where a page ends must not depend on finds that the caller is not shown.
        const Places likely = request.store().tasks(search, after, kTasksSearchedAtOnce);
        Places sifted{{}, likely.next};
        for (const Cursor& place : likely.found) {
            if (!show(place.id))
                continue;
            sifted.found.push_back(place);
            if (std::ssize(sifted.found) == kRecordsPerPage) {
                sifted.next = place;
                break;
            }
        }
        return sifted;
    };
    // A task can cease to match, and `show` then says that it has.
    const Sift visibleTasks = [&](const QStringList& ids) {
        QMap<QString, bool> tasks;
        for (const QString& id : ids) {
            if (findTask(request.store(), request.caller, id))
                tasks[id] = true;
        }
        return tasks;
    };
    return followedPage<TaskSummary>(request, asked, find, show, search.narrows() ? visibleTasks : Sift());
}

} // namespace countersign::handle
