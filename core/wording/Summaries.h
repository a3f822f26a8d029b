#pragma once

#include "api/Tasks.h"
#include "findings/TableQuery.h"

namespace countersign {

/// How rows were paired, and what was not compared, in sentences.
QString describeChanges(const TableSummary& summary);
/// "contradictory". Empty for no mark.
QString describeMark(RowMark mark);
/// What `execution.shares` let the requester have of a task.
QString describeSharing(const RowEvidence& evidence);

/// "Proven. The values stand in the evidence."
QString describeStanding(RowVerdict verdict);

/// "The input inventory, sheet Stock, row 12". It may quote untrusted text.
QString describePlaceOf(const Excerpt& excerpt);
/// The same without the file: "sheet Stock, row 12".
QString describePlaceWithin(const Excerpt& excerpt);

/// Sorts discrepancies by their percentage. A table that lacks the compared columns stays as it is.
TableQuery largestFirst(const Table& table);
/// Which of its tables to compare with an earlier file's, or kTextTable. Nothing, if it has neither rows nor
/// text.
std::optional<qint64> tableToCompare(const Inspection& outline, qint64 sheet);

} // namespace countersign
