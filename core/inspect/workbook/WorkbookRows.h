#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"
#include "inspect/table/Layout.h"
#include "inspect/workbook/Workbook.h"

#include <set>

namespace countersign {

/// Where a sheet's header is, judged from its first rows.
Result<Layout> detectSheetLayout(const Workbook& book, const SheetEntry& sheet,
                                 const std::vector<WantedColumn>& expected);

/// All but how its values are shown.
RowNote noteOfSheetRow(const SheetRow& row);

/// Keeps the formats of many rows' cells in little room, and writes out the values of the rows that are asked
/// for.
class FormattedCells {
public:
    /// Rows come in order.
    void add(qint64 index, const SheetRow& row);
    /// Those that are not shown as `stored` has them, by column.
    QMap<int, QString> shownIn(qint64 index,
                               const std::function<std::string_view(size_t column)>& stored) const;

private:
    struct Cell {
        quint32 row = 0;
        quint32 column = 0;
        double number = 0;
        const NumberFormat* format = nullptr;
    };

    std::vector<Cell> m_cells;
    std::set<std::shared_ptr<const NumberFormat>> m_formats;
};

/// Visits the rows under a header, until `visit` returns false. A damaged sheet gives its rows up to the
/// fault, which its findings name.
Result<> visitSheetRows(const Source& source, qint64 headerRow, qint64 sheet,
                        const std::function<bool(const SheetRow&)>& visit);

} // namespace countersign
