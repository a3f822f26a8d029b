#pragma once

#include "inspect/ReaderContext.h"
#include "inspect/archive/Zip.h"

namespace countersign {

class PdfPages;

/// Fails for a workbook that would take too long to draw.
Result<> checkSheetsCanBeDrawn(const Inspection& outline);

/// The pages of a drawn workbook that stand for the sheets that it shows.
std::vector<int> pagesOfVisibleSheets(const Inspection& outline, const PdfPages& drawn);

/// Whether a workbook has shapes, charts or pictures. One without them is checked without being drawn.
bool hasDrawings(const Zip& workbook);

/// Reports the cells that a shape, a chart or a picture covers. The sheets have been read.
void checkWhatCoversCells(ReaderContext& context);

} // namespace countersign
