#pragma once

#include "inspect/workbook/BookValues.h"
#include "inspect/workbook/ColumnFindings.h"

namespace countersign {

/// Holds each formula's stored result to the stored values that it is made from, so one that is out of date
/// is found once, and not in all that depend on it. `rowsAbove` is how many rows lie in or above the header.
/// Returns how many results it could judge.
qint64 findStaleResults(BookValues& values, size_t sheet, qint64 rowsAbove, ColumnFindings& found);

/// Whether the zeros that its formulas store may be no results. A library writes those, and LibreOffice saves
/// them again without working them out. One that is wrong puts them all in doubt, since others may be made
/// from it. So does one that cannot be checked, if nothing shows that the workbook was ever calculated.
bool hasStandInZeros(const Workbook& book);

} // namespace countersign
