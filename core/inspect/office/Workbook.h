#pragma once

#include "inspect/office/CellStyles.h"
#include "inspect/office/Package.h"

namespace countersign {

struct SheetEntry {
    QString name;
    QString part; ///< Empty if it has no cells, as a chart sheet has none.
    bool isHidden = false;
};

struct SharedString {
    std::string text;
    bool hasFadedRun = false;
};

/// What an xlsx or xlsm file's sheets have in common.
struct Workbook {
    Package package;
    QString mediaType;
    std::vector<SheetEntry> sheets;
    std::vector<SharedString> strings;
    CellStyles styles;
    bool countsFrom1904 = false;

    /// Nothing, if the file is not a zip, or is a zip of something else.
    static Result<std::optional<Workbook>> open(const Source& source);
};

/// Undoes Office's `_x000D_` escapes, and makes each line break an LF.
std::string unescapeCellText(std::string_view text);

} // namespace countersign
