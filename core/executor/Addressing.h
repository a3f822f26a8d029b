#pragma once

#include "executor/Access.h"

namespace countersign {

/// Where an effect may send an artifact. This is the enforcement point for "an artifact never chooses its
/// destination": an address comes from the policy, and at most its last part from the file's name.

/// The full addresses, best first. Where nothing is ever overwritten, the second has the artifact's id added.
Result<QStringList> destinationsFor(const Ledger& ledger, const Policy& policy,
                                    const ArtifactRecord& artifact, const EffectRule& effect);

/// Whether a file is there, or on its way there, as far as can be told without asking a server.
bool isTaken(const Store& store, const QString& destination);

/// Refuses bytes that may already have reached that place, under whatever name or artifact.
Result<> checkNotUncertain(const Store& store, const ArtifactRecord& artifact, const QString& destination);

} // namespace countersign
