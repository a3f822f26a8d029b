#pragma once

#include "inspect/query/Grid.h"
#include "inspect/query/HeldTable.h"

#include <memory>

namespace countersign {

/// The rows that were added or changed, in the later table's order, and then those that were removed. Rows
/// are paired by `key`, or without one by the first column that both tables have.
std::unique_ptr<Grid> changesByKey(std::unique_ptr<HeldTable> before, std::unique_ptr<HeldTable> after,
                                   const QStringList& key);

/// The lines that were added or removed, each with a few of those around it.
std::unique_ptr<Grid> changesByLine(std::unique_ptr<HeldTable> before, std::unique_ptr<HeldTable> after);

} // namespace countersign
