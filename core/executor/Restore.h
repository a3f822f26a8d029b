#pragma once

#include "base/Home.h"
#include "base/Result.h"

#include <QJsonObject>

namespace countersign {

/// Puts a backup in a home's place, whole or not at all, and moves what was there aside. The caller holds the
/// home's lock. Nothing that was signed before can be spent afterwards, and what was unsettled is uncertain.
Result<QJsonObject> restoreHome(const Home& home, const QString& backup);

} // namespace countersign
