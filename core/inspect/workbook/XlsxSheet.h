#pragma once

#include "inspect/workbook/CellStyles.h"

namespace countersign {

struct SharedString {
    std::string text;
    std::unique_ptr<RunLooks> runs; ///< Null unless some have a look of their own.
    mutable bool isUsed = false; ///< By a cell that has been read.
};

/// What the sheets of an xlsx file have in common.
struct XlsxCommons {
    std::vector<SharedString> strings;
    CellStyles styles;
    bool awaitsCalculation = false; ///< As a library leaves it, with a zero for each formula's result.
};

Result<SheetOutline> readXlsxSheet(const ReaderContext::Unpack& part, const XlsxCommons& commons,
                                   const SheetHandlers& handlers);

/// Undoes Office's `_x000D_` escapes, and makes each line break an LF.
std::string unescapeCellText(std::string_view text);

} // namespace countersign
