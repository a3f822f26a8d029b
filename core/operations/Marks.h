#pragma once

#include "api/Marks.h"
#include "findings/TableQuery.h"
#include "operations/Review.h"

namespace countersign {

Result<MarkSheet> fetchMarks(Client& client, const ArtifactId& artifactId);

/// The table of a report that is compared or proven. Nothing for any other file.
std::optional<qint64> tableToDecide(const ArtifactView& artifact);

/// Marks that accept each of its proven changes.
Result<MarkedRows> provenChangesOf(Client& client, const ArtifactId& artifactId, qint64 table);
/// Those of `changes` whose rows have no mark yet.
MarkedRows whereUndecided(MarkedRows changes, const MarkSheet& marks);

/// What a query says if it has no note.
QString usualQuery();
/// The queries, as a return carries them.
/// In a report, each names its row by the first cell too, unless the policy shares nothing.
Result<std::vector<RowComment>> commentsFrom(Client& client, const Review& review, const MarkSheet& marks);
/// The accepted rows of a table, as a proposal counts them.
std::vector<qint64> acceptedRowsOf(const MarkSheet& marks, qint64 table);

} // namespace countersign
