#pragma once

#include "backup/Manifest.h"
#include "platform/Home.h"
#include "store/Blobs.h"

#include <map>

namespace countersign {

/// Adds bytes to the end of one of a backup's files. They come one file after another, with the manifest
/// last.
using BackupOutput = std::function<Result<>(const QString& name, QByteArrayView bytes)>;

struct BackupSummary {
    Time taken;
    qint64 files = 0;
    QStringList damaged; ///< Blobs that were missing or altered. They do not keep the rest from being saved.
};

/// Seals a running home, as it stood at one moment, to these keys. Each is named for its operator, or has no
/// name. It takes no room in the home. Slow, and safe on any thread.
Result<BackupSummary> writeBackup(const Home& home, const Blobs& blobs,
                                  const std::map<QString, PublicKey>& recipients, const BackupOutput& output);

/// Makes a new home in `folder`, checking every byte on the way. `key` is the backup's own, if it is sealed.
Result<> unpackBackup(const QString& backup, const BackupManifest& manifest, const QByteArray& key,
                      const QString& folder);

} // namespace countersign
