#pragma once

#include "crypto/Checkpoint.h"

#include <functional>
#include <vector>

namespace countersign {

/// RFC 6962's proofs about the log's tree.

using Proof = std::vector<Digest>;

/// The root over the leaves from `first` up to `end`, whose number is a power of two that divides `first`.
using SubtreeRoot = std::function<Digest(qint64 first, qint64 end)>;

Proof proveInclusion(qint64 index, qint64 size, const SubtreeRoot& rootOf);
[[nodiscard]] bool provesInclusion(const Proof& proof, qint64 index, const Digest& leaf,
                                   const Checkpoint& tree);

/// That the tree of `earlier` leaves is the start of the tree of `size`.
Proof proveConsistency(qint64 earlier, qint64 size, const SubtreeRoot& rootOf);
[[nodiscard]] bool provesConsistency(const Proof& proof, const Checkpoint& earlier, const Checkpoint& later);

QJsonArray proofToJson(const Proof& proof);
Result<Proof> proofFromJson(const QJsonValue& json);

} // namespace countersign
