#pragma once

#include "client/Session.h"

namespace countersign {

/// What can be learnt of a policy before it is applied. None of this changes anything.

/// Its `shifts`, `changes`, `gaps` and `warnings`, the `base` version, and what would be `voided` and
/// `rechecked`.
Result<QJsonObject> previewPolicy(Session& session, const QString& draft);
/// "Applying it voids 2 approvals…".
QString describeImpact(const QJsonObject& preview);
/// "Gap, left to the gateway: …".
QString describeGap(const QJsonObject& gap);
/// "Wider · Network · Tasks can now…".
QString describeShift(const QJsonObject& shift);

/// Both answers say whether it is `allowed`, the `rule` that decides, and why in a `sentence`.
Result<QJsonObject> tryAddress(Session& session, const QString& draft, const QString& address);
/// `as` may name an `input` or an `artifact`. Otherwise the file's name says which artifact it is.
Result<QJsonObject> tryFile(Session& session, const QString& draft, const QString& path,
                            const QJsonObject& as = {});
/// What would go otherwise for the policy's latest tasks. The answer has a `sentence`.
Result<QJsonObject> replayTasks(Session& session, const QString& draft);

/// The columns of the longest table in a file, as `artifacts.NAME.columns` has them, typed from its first
/// rows.
Result<QJsonArray> columnsOfSample(Session& session, const QString& path);

} // namespace countersign
