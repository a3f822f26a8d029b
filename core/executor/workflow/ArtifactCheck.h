#pragma once

#include "executor/CachedStore.h"
#include "sandbox/CellSite.h"
#include "store/TaskRecords.h"

#include <stop_token>

namespace countersign {

class PreparedInputs;

/// All that a worker needs to check one artifact.
struct ArtifactCheck {
    ArtifactRecord artifact;
    std::vector<ArtifactRule> rules; ///< Its contract's, and its policy's if that has changed.
    std::vector<InputRecord> inputs;
    QByteArrayList secrets; ///< The tenant's. They stay in this process.
    Home home;
    Blobs blobs;
    std::vector<StepRecord> steps;
    CellSite site; ///< Its task's. A page is rebuilt behind the like.
    std::shared_ptr<PreparedInputs> prepared; ///< If it shares those with the other checks of its task.

    /// For a task whose inputs have been erased. Nothing can be learnt of what came from them.
    void dropInputs();
    /// Slow.
    Result<Inspection> run(const std::stop_token& stop,
                           const std::function<void(const Progress&)>& progress) const;
    /// Searches each of some texts as the artifact's own would be. A finding's `row` says which, or is -1.
    /// What could not be searched is a finding too. Slow.
    Result<Findings> leaksIn(const QStringList& texts, const std::stop_token& stop) const;
};

/// Whether a check finds the same under either.
bool areCheckedAlike(const ArtifactRule& one, const ArtifactRule& other);

/// What a policy holds a task's file to. If it declares none of that name, that is only the leak check.
ArtifactRule ruleUnder(const Policy& policy, const ArtifactRecord& artifact, const TaskRecord& task);

} // namespace countersign
