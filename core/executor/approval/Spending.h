#pragma once

#include "executor/approval/Approval.h"
#include "outbound/Jobs.h"

namespace countersign {

// How approvals come to belong to a delivery. `place` is what `findPlace` has just said of the effect.

/// The address that an approval of one file, or of a set, must name if it is signed now.
Result<QString> nextDestination(const CachedStore& store, const Principal& approver,
                                const std::vector<ArtifactRecord>& files, const EffectRule& effect,
                                const PathFacts& place);

/// Spends an approval, on a new delivery or on the one that is waiting for it, and gives that one's id.
Result<QString> spendApproval(CachedStore& store, const Decision& decision, const PathFacts& place);

/// The approvals of a delivery that hold now, one for each person.
std::vector<VerifiedApproval> approvalsSpentOn(const CachedStore& store, const DeliveryRecord& delivery);

} // namespace countersign
