#pragma once

#include "api/Policies.h"
#include "client/Client.h"
#include "operations/Explained.h"

namespace countersign {

/// What can be learnt of a policy before it is applied. None of this changes anything.

/// "Applying it voids 2 approvals…".
QString describeImpact(const PolicyPreview& preview);
/// "Risk: Only the site knows…".
QString describeGap(const Gap& gap);
/// "Wider · Web access · Tasks can now…".
QString describePolicyChange(const PolicyChange& change);

Result<Trial> tryFile(Client& client, const QString& draft, const QString& path, const TryFile& as = {});
/// What would go otherwise for the policy's latest tasks.
Result<Explained<ReplayReport>> replayTasks(Client& client, const QString& draft);

/// The columns of the longest table in a file, as `artifacts.NAME.columns` has them, typed from its first
/// rows.
Result<QJsonArray> columnsOfSample(Client& client, const QString& path);

} // namespace countersign
