#pragma once

#include "base/Home.h"
#include "store/Blobs.h"

#include <QJsonObject>

#include <stop_token>

namespace countersign {

/// Copies a running home into a new folder, as it stood at one moment. Slow, and safe on any thread. The
/// answer is the backup's manifest, which is written last.
Result<QJsonObject> writeBackup(const Home& home, const Blobs& blobs, const QString& folder,
                                const std::stop_token& stop);

/// Copies a backup into a new folder, checking every file on the way. The answer is its manifest.
Result<QJsonObject> unpackBackup(const QString& backup, const QString& folder);

} // namespace countersign
