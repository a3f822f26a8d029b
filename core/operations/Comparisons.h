#pragma once

#include "api/Comparisons.h"
#include "client/Client.h"
#include "comparison/Comparison.h"

namespace countersign {

/// The tables of one of a comparison's inputs. A page is fetched by a task that makes no report, and that
/// only a search for is:preview lists. Its id is left in `reader`.
Result<std::vector<TableSample>> sampleTables(Client& client, const Comparison& comparison,
                                              const QString& input, TaskId* reader = nullptr);

/// Sends its files and starts it.
Result<TaskId> startComparison(Client& client, const Comparison& comparison,
                               const ArtifactId& supersedes = {}, const QString& savedAs = {},
                               const QString& title = {});
/// Saves it first, unless `name` is empty.
Result<TaskId> saveAndStartComparison(Client& client, const Comparison& comparison, const QString& name,
                                      const ArtifactId& supersedes = {}, const QString& title = {});

} // namespace countersign
