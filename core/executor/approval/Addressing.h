#pragma once

#include "executor/CachedStore.h"
#include "executor/access/PathJudge.h"

namespace countersign {

/// Where an effect may send an artifact. This is the enforcement point for "an artifact never chooses its
/// destination": an address comes from the policy, and at most its last part from the file's name.

/// Finds where an effect's path leads now, and which of an artifact's names are in use there, if the tenant
/// may deliver there. Slow. For an effect with no path, there is nothing to find.
Result<PathFacts> findPlace(const PathJudge& judge, const TenantRecord& tenant, const EffectRule& effect,
                            const ArtifactRecord& artifact);

/// The folder or database file in an address that was signed. Empty for other kinds.
QString placeIn(const QString& destination);

/// The full addresses, best first, given that the effect's path leads to `place`. Where nothing is ever
/// overwritten, the second has the artifact's id added.
Result<QStringList> destinationsFor(const Policy& policy, const ArtifactRecord& artifact,
                                    const EffectRule& effect, const QString& place);

/// Whether a file is there, or on its way there, as far as can be told without asking a server.
bool isTaken(const Store& store, const QString& destination, const PathFacts& place);

/// Refuses bytes that may already have reached that place, under whatever name or artifact.
Result<> checkNotUncertain(const Store& store, const ArtifactRecord& artifact, const QString& destination);

} // namespace countersign
