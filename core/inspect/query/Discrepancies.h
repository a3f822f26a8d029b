#pragma once

#include "findings/Rules.h"
#include "inspect/query/Standings.h"

#include <memory>

namespace countersign {

/// The table with two more columns, for their value less ours and for that as a percentage of ours, and with
/// a mark on each row that is unresolved, contradicted or unproven. A table that lacks the compared columns
/// is returned as it is. `standings` must outlast it.
std::unique_ptr<Grid> withDiscrepancies(std::unique_ptr<HeldTable> table, const ComparedColumns& compared,
                                        const Standings& standings);

} // namespace countersign
