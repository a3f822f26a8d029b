#pragma once

#include "executor/workflow/Inputs.h"

namespace countersign {

/// A table for a rehearsal. It follows from the rule and the kinds alone, so it says nothing else of the real
/// one.
QByteArray madeUpTable(const InputRule& rule, const std::vector<ColumnKind>& kinds, const QStringList& keys);

/// Stores what a rehearsal has in place of a real input: the policy's sample, a made-up table, or an empty
/// file. Slow.
Result<InputRecord> madeUpLike(const InputRecord& real, const InputOrder& order, const Blobs& blobs,
                               const std::stop_token& stop);

} // namespace countersign
