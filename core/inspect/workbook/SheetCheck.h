#pragma once

#include "inspect/workbook/Workbook.h"

namespace countersign {

/// Every sheet's cells, hidden or not, and then the rest. The rule's columns apply to the first visible
/// sheet.
Result<> checkWorkbook(const Workbook& book, ReaderContext& context);

} // namespace countersign
