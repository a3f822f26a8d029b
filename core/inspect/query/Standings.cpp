#include "inspect/query/Standings.h"

#include "inspect/Utf8.h"
#include "inspect/table/BothCores.h"
#include "inspect/table/Status.h"

namespace countersign {

namespace {

RowMark markFor(RowVerdict verdict, Status status)
{
    if (isContradiction(verdict))
        return RowMark::Contradiction;
    if (status == Status::Unresolved)
        return RowMark::Unresolved;
    // With nothing to hold any row to, a mark on each would say nothing.
    return verdict == RowVerdict::Proven || verdict == RowVerdict::NoSource ? RowMark::None
                                                                            : RowMark::Unproven;
}

/// For a row that has no status that is understood.
Status statusOfValues(const ComparedValue& ours, const ComparedValue& theirs, const Tolerance& tolerance)
{
    if (ours.text.empty())
        return theirs.text.empty() ? Status::Unresolved : Status::OnlyTheirs;
    if (theirs.text.empty())
        return Status::OnlyOurs;
    return rulesOut(Status::Match, ours, theirs, tolerance) ? Status::Differs : Status::Match;
}

Concern concernFor(RowVerdict verdict, Status status, bool isVerdictLost)
{
    if (isContradiction(verdict))
        return Concern::Contradicted;
    switch (status) {
    case Status::Unresolved:
        return Concern::Unresolved;
    case Status::Duplicate:
        return Concern::Duplicate;
    case Status::OnlyOurs:
        return Concern::OnlyOurs;
    case Status::OnlyTheirs:
        return Concern::OnlyTheirs;
    default:
        break;
    }
    if (verdict == RowVerdict::NoSource)
        return Concern::Unsourced;
    // Where the verdicts were too many to keep, no row may pass for proven.
    if (verdict != RowVerdict::Proven || isVerdictLost)
        return Concern::Unproven;
    return status == Status::Differs ? Concern::Changed : Concern::None;
}

} // namespace

Standings::Standings(const HeldTable& table, const QueryPlan& plan, const std::vector<RowVerdict>& verdicts)
{
    const ComparedColumns compared = orEmpty(plan.compare);
    const auto ourColumn = table.columnNamed(compared.ours);
    const auto theirColumn = table.columnNamed(compared.theirs);
    const auto statusColumn = plan.compare ? table.columnNamed(compared.status) : std::nullopt;
    const Tolerance tolerance(compared.tolerance);
    m_rows.resize(table.rowCount());
    inHalves(m_rows.size(), [&](size_t begin, size_t end) {
        StatusReader statuses;
        AmountColumn ourAmounts(table.rows(), ourColumn.value_or(0), {.isTyped = true});
        AmountColumn theirAmounts(table.rows(), theirColumn.value_or(0), {.isTyped = true});

        for (RowNumber row = begin; row < end; ++row) {
            bool isJudged = row < verdicts.size();
            RowVerdict verdict = isJudged ? verdicts[row] : RowVerdict::Proven;
            const Status said
                = statusColumn ? statuses.read(trimmed(table.cell(row, *statusColumn))) : Status::Other;
            Status status = said;
            if (ourColumn && theirColumn && (!isJudged || said == Status::Other)) {
                const ComparedValue ours{trimmed(table.cell(row, *ourColumn)), ourAmounts.at(row)};
                const ComparedValue theirs{trimmed(table.cell(row, *theirColumn)), theirAmounts.at(row)};
                if (said == Status::Other)
                    status = statusOfValues(ours, theirs, tolerance);
                else if (rulesOut(said, ours, theirs, tolerance))
                    std::tie(isJudged, verdict) = std::pair(true, RowVerdict::WrongStatus);
            }
            const Concern concern = concernFor(verdict, status, plan.hasProof && !isJudged);
            m_rows[row] = {concern, verdict, isJudged, markFor(verdict, said),
                           status == Status::Match && concern != Concern::Contradicted};
        }
    });
}

} // namespace countersign
