#include "executor/rehearsal/Rehearsal.h"

#include "executor/access/Access.h"

namespace countersign {

bool keepsDataFrom(const Principal& requester, const Policy& terms, const Policy& current)
{
    return std::min(terms.execution.shares, current.execution.shares) == Shares::Nothing
           && !(reviewsUnder(terms, requester) && reviewsUnder(current, requester));
}

Result<> checkMayGoUnrehearsed(const TaskRecord& task, const Policy& terms, const Policy& current,
                               const Principal& requester)
{
    if (task.isRehearsal() || task.comparison || std::ranges::all_of(task.inputs, &InputRecord::wasUploaded)
        || !keepsDataFrom(requester, terms, current))
        return {};
    return fail(ErrorCode::TaskNotPermitted, "This task's data is no longer shared with you. Start another.");
}

bool concernsRealRun(const Store& store, const Event& event)
{
    if (event.details.contains("rehearsal")) // The two begin together.
        return false;
    TaskId task = event.details["task"].toString();
    if (task.isEmpty() && event.details.contains("artifact"))
        task = orEmpty(store.artifact(event.details["artifact"].toString())).task;
    return !task.isEmpty() && orEmpty(store.task(task)).isRealRun();
}

} // namespace countersign
