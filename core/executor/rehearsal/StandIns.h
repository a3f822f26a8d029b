#pragma once

#include "store/Store.h"

namespace countersign {

// A rehearsal's files stand in for the real run's. This is the enforcement point for what a requester learns
// of a real file: a person's decision, and nothing else.

/// A stand-in with the state that its requester is told of. Any other file is returned as it is.
ArtifactRecord asItIsKnown(const Store& store, ArtifactRecord file);
/// For a stand-in, the approvals, returns and rejections of the real file.
std::vector<DecisionRecord> decisionsKnownOf(const Store& store, const ArtifactRecord& file);

/// The id that both runs give to a file that is left in outputs/, whichever ends first. Empty for any other
/// task, or if one of `made` has that name already.
ArtifactId idOfLastOutput(const TaskRecord& task, const QString& name,
                          const std::vector<ArtifactRecord>& made);
/// What a rehearsal's file supersedes, where the real one is to supersede `id`.
ArtifactId supersededByRehearsal(const Store& store, const ArtifactId& id);

} // namespace countersign
