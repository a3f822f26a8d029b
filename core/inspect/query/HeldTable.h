#pragma once

#include "inspect/Show.h"
#include "inspect/query/Grid.h"
#include "inspect/table/RecordReader.h"

#include <unordered_map>

namespace countersign {

/// One of a file's tables, or its text, whole and in memory.
class HeldTable final : public Grid {
public:
    static Result<std::unique_ptr<HeldTable>> load(const ShownFile& file, const Inspection& outline,
                                                   qint64 table);

    std::string_view cell(RowNumber row, size_t column) const override;
    RowNote note(RowNumber row) const override;
    const Rows& titles() const { return m_titles; }

private:
    Result<> loadText(const ShownFile& file);
    Result<> add(const Record& record);

    Rows m_titles;
    std::string m_bytes;
    std::vector<quint32> m_cellStarts{0}; ///< In `m_bytes`, and then the end.
    std::vector<quint32> m_rowStarts{0}; ///< In `m_cellStarts`, likewise.
    std::vector<qint64> m_sheetNumbers;
    std::unordered_map<RowNumber, RowNote> m_notes; ///< Only those that say more than a number.
};

} // namespace countersign
