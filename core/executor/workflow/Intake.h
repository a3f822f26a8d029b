#pragma once

#include "executor/approval/Dispatcher.h"
#include "executor/workflow/Attempt.h"
#include "executor/workflow/Checker.h"

namespace countersign {

/// Makes artifacts of what tasks leave or hand in, and sends them to be checked.
class Intake {
public:
    Intake(CachedStore& store, Checker& checker, Dispatcher& dispatcher);

    /// Records how a task ended, with those of its outputs that it has not handed in already.
    void finish(TaskRecord task, const Policy& terms, const Attempt& last);
    /// Makes an artifact of a file from a session, which may still be open. `task` has its transcript so far.
    /// The same file handed in again is the same artifact. A real run's is given the id that its rehearsal's
    /// has.
    ArtifactRecord handIn(const TaskRecord& task, const StoredOutput& file, const QString& supersedes,
                          const ArtifactId& id);
    /// Gives reviewers an empty file for each of the rehearsal's that a real run will never make, or for
    /// `only`.
    void noteMissing(const TaskId& realRun, const ArtifactId& only);

private:
    void commitArtifacts(Event event, const TaskRecord& task, const std::vector<ArtifactRecord>& artifacts,
                         const std::optional<ArtifactRecord>& superseded);

    CachedStore& m_store;
    Checker& m_checker;
    Dispatcher& m_dispatcher;
};

} // namespace countersign
