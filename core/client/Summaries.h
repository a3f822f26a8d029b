#pragma once

#include "findings/Study.h"

namespace countersign {

/// How rows were paired, and what was not compared, in sentences.
QString describeChanges(const TableSummary& summary);
/// "contradictory". Empty for no mark.
QString describeMark(RowMark mark);
/// What `execution.shares` let the requester have of a task, from `artifact.evidence`.
QString describeSharing(const QJsonObject& evidence);

/// Discrepancies are shown largest first, and other tables as they come.
TableQuery firstQueryOf(const QJsonObject& artifact, qint64 table);
/// Which of its tables to compare with an earlier file's, or kTextTable. Nothing, if it has neither rows nor
/// text.
std::optional<qint64> tableToCompare(const Inspection& outline, qint64 sheet);

} // namespace countersign
