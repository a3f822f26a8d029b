#pragma once

#include "client/Client.h"

namespace countersign {

/// What can be learnt of a policy before it is applied. None of this changes anything.

/// Its `shifts`, `changes`, `gaps` and `warnings`, the `base` version, and what would be `voided` and
/// `rechecked`.
Result<QJsonObject> previewPolicy(Client& client, const QString& draft);
/// "Applying it voids 2 approvals…".
QString describeImpact(const QJsonObject& preview);
/// "Gap, left to the gateway: …".
QString describeGap(const QJsonObject& gap);
/// "Wider · Network · Tasks can now…".
QString describePolicyChange(const QJsonObject& shift);

/// Both answers say whether it is `allowed`, the `rule` that decides, and why in a `sentence`.
Result<QJsonObject> tryAddress(Client& client, const QString& draft, const QString& address);
/// `as` may name an `input` or an `artifact`. Otherwise the file's name says which artifact it is.
Result<QJsonObject> tryFile(Client& client, const QString& draft, const QString& path,
                            const QJsonObject& as = {});
/// What would go otherwise for the policy's latest tasks. The answer has a `sentence`.
Result<QJsonObject> replayTasks(Client& client, const QString& draft);

/// The columns of the longest table in a file, as `artifacts.NAME.columns` has them, typed from its first
/// rows.
Result<QJsonArray> columnsOfSample(Client& client, const QString& path);

} // namespace countersign
