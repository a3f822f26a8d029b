#pragma once

#include "base/File.h"
#include "base/Time.h"

namespace countersign {

/// One file on its way into a folder.
struct FolderParcel {
    QString folder; ///< With every link already resolved.
    QString fileName;
    Digest digest;
};

enum class Arrival : std::uint8_t {
    Verified, ///< The file is there, and reads back as what was approved.
    Unconfirmed, ///< It was put there, but could not be made durable or read back.
};

/// Copies `content` into the folder, where it appears whole or not at all and replaces nothing. `mayPublish`
/// has the last word before it appears. After an error, nothing has arrived.
Result<Arrival> deliverToFolder(const File& content, const FolderParcel& parcel,
                                const std::function<Result<>()>& mayPublish);

/// Whether the parcel is in its folder now. Its absence proves nothing: a receiver may have taken it away.
bool isInFolder(const FolderParcel& parcel);

/// `path` with the links resolved in as much of it as exists.
QString resolvePath(const QString& path);

} // namespace countersign
