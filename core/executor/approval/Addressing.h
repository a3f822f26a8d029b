#pragma once

#include "executor/CachedStore.h"
#include "executor/access/PathJudge.h"

namespace countersign {

/// Where an effect may send an artifact. This is the enforcement point for "an artifact never chooses its
/// destination": an address comes from the policy, and at most its last part from the file's name, or for a
/// set from its task's title. `files` is one artifact, or those of a set in its order.

/// Finds where an effect's path leads now, and which of the files' addresses are in use there, if the tenant
/// may deliver there. Slow. For an effect with no path, there is nothing to find.
Result<PathFacts> findPlace(const PathJudge& judge, const TenantRecord& tenant, const EffectRule& effect,
                            const std::vector<ArtifactRecord>& files);

/// An address without its last part, which is all that can come from a file's name or a task's title.
QString folderOf(const QString& destination);

/// The folder or database file in an address that was signed. Empty for other kinds.
QString placeIn(const QString& destination);

/// The full addresses, best first, given that the effect's path leads to `place`. Where nothing is ever
/// overwritten, the second has an id added. Only a folder or a bucket has any for a set.
Result<QStringList> destinationsFor(const Policy& policy, const std::vector<ArtifactRecord>& files,
                                    const EffectRule& effect, const QString& place);

/// Whether something else is there, or on its way there, as far as can be told without asking a server.
bool isTaken(const Store& store, const std::vector<ArtifactRecord>& files, const QString& destination,
             const PathFacts& place);

/// Refuses bytes that may already have reached that place, under whatever name or artifact.
Result<> checkNotUncertain(const Store& store, const ArtifactRecord& artifact, const QString& destination);

} // namespace countersign
