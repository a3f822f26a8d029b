#pragma once

#include "inspect/query/HeldTable.h"

namespace countersign {

/// How each row of a report stands: what its status, its values and its evidence leave to a reviewer.
class Standings {
public:
    /// `verdicts` is empty if none were kept.
    Standings(const HeldTable& table, const QueryPlan& plan, const std::vector<RowVerdict>& verdicts);

    Concern concern(RowNumber row) const { return m_rows[row].concern; }
    std::optional<RowVerdict> verdict(RowNumber row) const
    {
        return m_rows[row].isJudged ? std::optional(m_rows[row].verdict) : std::nullopt;
    }
    RowMark mark(RowNumber row) const { return m_rows[row].mark; }
    /// Whether its two values are said or seen to be the same.
    bool isMatch(RowNumber row) const { return m_rows[row].isMatch; }

private:
    struct Entry {
        Concern concern;
        RowVerdict verdict;
        bool isJudged;
        RowMark mark;
        bool isMatch;
    };

    std::vector<Entry> m_rows;
};

} // namespace countersign
