#pragma once

#include "inspect/query/Grid.h"

namespace countersign {

/// Those of `rows` that a query leaves, in its order: numbers, then text, then blanks. Equal rows keep their
/// places.
std::vector<RowNumber> selectRows(const Grid& grid, const TableQuery& query, std::vector<RowNumber> rows);

/// Tells which cell of a row meets a condition.
class CellTest {
public:
    CellTest(const Grid& grid, const Condition& condition);

    /// The first such column, or -1.
    qint64 columnIn(RowNumber row) const;

private:
    bool holds(RowNumber row, size_t column) const;

    const Grid& m_grid;
    Condition m_condition;
    std::string m_text;
    double m_number;
    std::vector<double> m_numbers; ///< The column's, if they are what is compared.
};

} // namespace countersign
