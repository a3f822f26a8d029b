#pragma once

#include "inspect/archive/Zip.h"
#include "inspect/workbook/ChartValues.h"
#include "inspect/workbook/Sheet.h"

namespace countersign {

constexpr qint64 kMaxSheets = 1000;

struct SheetEntry {
    QString name;
    size_t position = 0;
    bool isHidden = false;
    bool hasCells = true; ///< A chart sheet has none.
    bool hasStyledTable = false; ///< That gives its headings a background that the cells do not know of.
};

/// An xlsx, xlsm, ods or xls file.
class Workbook {
public:
    /// Null if the file is something else.
    static Result<std::shared_ptr<const Workbook>> open(const Source& source);
    static Result<std::shared_ptr<const Workbook>> open(const Zip& zip);

    virtual ~Workbook() = default;

    /// For those who rely on its values: a zero that may only stand in for a formula's result is marked as
    /// uncalculated. Judging the first such zero takes a reading of the whole workbook.
    Result<SheetOutline> read(const SheetEntry& sheet, const SheetHandlers& handlers) const;
    /// For those who check or show what it holds.
    virtual Result<SheetOutline> readAsStored(const SheetEntry& sheet, const SheetHandlers& handlers) const
        = 0;
    virtual ChartValues chartValues() const { return {}; }
    /// Hands the scanners its largest parts, to read while the sheets are checked.
    virtual void startScanning(ReaderContext& /*context*/) const {}
    /// Everything but the sheets, which a check reads first.
    virtual Result<> checkRest(ReaderContext& context) const = 0;

    QString mediaType;
    std::vector<SheetEntry> sheets;
    bool mayHaveDrawings = true; ///< False where opening it has shown that it has none.
    bool isSavedUncalculated = false; ///< Its settings say that its formulas' results may be out of date.

private:
    mutable std::optional<bool> m_hasStandInZeros;
};
using OpenedWorkbook = Result<std::shared_ptr<const Workbook>>;

OpenedWorkbook openXlsx(const Zip& zip);
OpenedWorkbook openOds(const Zip& zip);
OpenedWorkbook openXls(const Source& source);

} // namespace countersign
