#pragma once

#include "executor/CachedStore.h"

namespace countersign {

// Nobody may pass for another by a display name. Nothing here commits.

/// The display name as it would be kept, unless it looks like a name of anyone but `account`.
Result<QString> freeDisplayName(const CachedStore& store, const QString& account, const QString& wanted);

/// Refuses a new account whose name looks like what someone else is called.
Result<> checkPosesAsNobody(const CachedStore& store, const QString& account);

/// A log entry's details, with the display name if there is one.
QJsonObject withDisplayName(QJsonObject details, const QString& displayName);

} // namespace countersign
