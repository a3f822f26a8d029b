#pragma once

#include "executor/workflow/TaskOrder.h"

namespace countersign {

// What a task takes over from earlier ones.

/// The order's own inputs, with the approved files that it names and those of the task that it resumes.
Result<Uploads> withCarriedInputs(const CachedStore& store, const TaskOrder& order, const Policy& terms);

Result<TaskContext> findResumable(const CachedStore& store, const TaskOrder& order);
/// The latest of each name, for inputs/earlier.
std::vector<InputRecord> filesToResume(const CachedStore& store, const TaskId& task);
bool isEarlierFile(const InputRecord& input);

/// Gives its lineage to an input that was read from where it had been delivered. No delivery replaces a file,
/// so a later one of that name lies beside it, and then the input is refused as out of date.
Result<> traceDeliveredInputs(const CachedStore& store, TaskRecord& task);

} // namespace countersign
