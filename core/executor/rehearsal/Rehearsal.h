#pragma once

#include "executor/CachedStore.h"

namespace countersign {

// Where data must be kept from a requester, their task runs twice: for them on made-up inputs, and for
// reviewers on the real ones. Each run is a task of its own. `visibilityOfArtifacts` keeps the real one from
// the requester.

/// Whether the requester may see nothing of inputs that they did not send.
bool keepsDataFrom(const Principal& requester, const Policy& terms, const Policy& current);

/// Refuses to go on with a task that would be a rehearsal if it began now.
Result<> checkMayGoUnrehearsed(const TaskRecord& task, const Policy& terms, const Policy& current,
                               const Principal& requester);

bool concernsRealRun(const Store& store, const Event& event);

} // namespace countersign
