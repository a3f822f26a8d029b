#pragma once

#include "inspect/RecordReader.h"
#include "inspect/office/Workbook.h"

namespace countersign {

/// A row that has something in it. Its record's line is its number in the sheet.
struct SheetRow {
    Record record;
    bool isHidden = false;
    std::vector<std::pair<size_t, std::string>> formulas; ///< By column. One that copies another's is empty.
    std::vector<size_t> unseenCells; ///< Blanked by their format, font or colour.
    bool lacksResult = false; ///< A formula was never calculated, so its own text stands in.
};

/// Rows and columns count from 1, and both ends are included.
struct CellRange {
    qint64 top = 0;
    qint64 bottom = 0;
    qint64 left = 0;
    qint64 right = 0;
};

/// What a sheet says of itself, apart from its rows' content.
struct SheetOutline {
    std::vector<CellRange> hiddenRows;
    std::vector<bool> isColumnHidden; ///< From 0.
    std::vector<CellRange> merges;
};

struct SheetHandlers {
    /// Returns false to stop.
    std::function<bool(const SheetRow&)> row;
    /// Text that is in no cell, with its element's name, or "rule" or "phonetic". An attribute's has none.
    std::function<void(std::string_view element, std::string_view text)> other;
    std::function<void(size_t index)> usedString;
};

Result<SheetOutline> readSheet(const Workbook& book, const SheetEntry& sheet, const SheetHandlers& handlers);

} // namespace countersign
