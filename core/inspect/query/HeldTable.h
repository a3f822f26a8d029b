#pragma once

#include "inspect/Show.h"
#include "inspect/query/Grid.h"
#include "inspect/table/RecordReader.h"
#include "inspect/workbook/WorkbookRows.h"

#include <unordered_map>

namespace countersign {

/// One of a file's tables, or its text, whole and in memory.
class HeldTable final : public Grid {
public:
    static Result<std::unique_ptr<HeldTable>> load(const ShownFile& file, const Inspection& outline,
                                                   qint64 table);

    std::string_view cell(RowNumber row, size_t column) const override { return m_rows.cell(row, column); }
    RowNote note(RowNumber row) const override;
    const Rows& titles() const { return m_titles; }
    const RowStore& rows() const { return m_rows; }

private:
    Result<> loadText(const ShownFile& file);
    Result<> loadSheet(const Source& file, qint64 headerRow, qint64 table);
    Result<> loadSeparated(const Source& file, const QJsonObject& index, const Table& shape);
    Result<> countRows();

    Rows m_titles;
    RowStore m_rows;
    FormattedCells m_formatted;
    std::unordered_map<RowNumber, RowNote> m_notes; ///< Only those that say more than a number.
};

} // namespace countersign
