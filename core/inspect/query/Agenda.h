#pragma once

#include "inspect/query/Standings.h"

namespace countersign {

/// The rows of a report that are left to decide, with what is at stake in each.
class Agenda {
public:
    Agenda(const HeldTable& table, const Standings& standings, const QueryPlan& plan);

    const Stakes& stakes() const { return m_stakes; }
    /// The most pressing first, and among those the ones with the most at stake.
    std::vector<RowNumber> rowsIn(RowScope scope) const;
    RowStanding standingOf(RowNumber row) const;

private:
    void weigh(const HeldTable& table, size_t ourColumn, size_t theirColumn, const QueryPlan& plan);
    bool isIn(RowScope scope, RowNumber row) const;

    const Standings& m_standings;
    std::vector<RowNumber> m_rows;
    std::vector<double> m_atStake; ///< For every row of the table. NaN where it is not known.
    Stakes m_stakes;
};

} // namespace countersign
