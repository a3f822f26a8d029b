#pragma once

#include "findings/Rules.h"
#include "inspect/query/Grid.h"

#include <memory>

namespace countersign {

/// The table with two more columns, for their value less ours and for that as a percentage of ours, and with
/// a mark on each row that is unresolved or whose status contradicts its values. A table that lacks the
/// compared columns is returned as it is.
std::unique_ptr<Grid> withDiscrepancies(std::unique_ptr<Grid> table, const ComparedColumns& compared);

} // namespace countersign
