#pragma once

#include "findings/TableQuery.h"
#include "inspect/table/RowStore.h"

#include <string_view>

namespace countersign {

/// Rows that can be sorted, filtered and shown: a table, or something worked out from one or two.
class Grid {
public:
    virtual ~Grid() = default;

    const TableSummary& summary() const { return m_summary; }
    RowNumber rowCount() const { return static_cast<RowNumber>(m_summary.rowCount); }
    size_t width() const { return static_cast<size_t>(m_summary.columns.size()); }

    /// Valid until this thread's next call. Empty past the end of the row.
    virtual std::string_view cell(RowNumber row, size_t column) const = 0;
    virtual RowNote note(RowNumber row) const = 0;
    virtual RowMark mark(RowNumber /*row*/) const { return RowMark::None; }

    /// How many of the columns are the file's own.
    virtual size_t ownWidth() const { return width(); }
    /// NaN for each cell that is no number.
    virtual std::vector<double> numbers(size_t column) const;
    /// What a column is sorted by, where its cells are numbers.
    virtual std::vector<double> ranks(size_t column) const { return numbers(column); }

    /// The first column of that name, however it is spelled.
    std::optional<size_t> columnNamed(const QString& name) const;

protected:
    TableSummary m_summary;
};

/// With a decimal point and no grouping, or else NaN.
double plainValue(std::string_view text);

/// Appends `text` in a form in which case does not count.
void appendFolded(std::string& out, std::string_view text);
std::string folded(std::string_view text);

} // namespace countersign
