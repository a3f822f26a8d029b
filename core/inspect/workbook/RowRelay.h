#pragma once

#include "inspect/workbook/Workbook.h"

namespace countersign {

/// As `Workbook::readAsStored`, but the sheet is read on another thread, a little ahead of the handlers. They
/// are called on this one, in order, and must not use the workbook.
Result<SheetOutline> readOnOtherCore(const Workbook& book, const SheetEntry& sheet,
                                     const SheetHandlers& handlers);

} // namespace countersign
