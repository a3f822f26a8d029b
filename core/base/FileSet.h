#pragma once

#include "base/Codec.h"
#include "base/Digest.h"
#include "base/Ids.h"

namespace countersign {

constexpr qsizetype kMaxSetFiles = 50;
/// No file of a set can have this name, since none begins with a dot.
constexpr const char* kManifestName = ".manifest.json";

/// One of several files that are approved with one signature, and delivered together.
struct SetFile {
    ArtifactId artifact;
    QString name;
    Digest sha256;
    qint64 size = 0;

    bool operator==(const SetFile&) const = default;
};
DESCRIBE(SetFile, artifact, name, sha256, size)

/// A set has one order, that of its names' bytes in UTF-8, so that two people sign the same thing.
bool precedesInSet(const QString& name, const QString& other);
/// Whether files of these names, in this order, can make a set.
Result<> checkSetNames(const QStringList& names);

/// The ids of a set's files, or `alone` if there is no set.
QStringList artifactsIn(const std::vector<SetFile>& files, const ArtifactId& alone);

/// Lists the files' names, digests and sizes. Its own digest stands for the set.
QByteArray manifestOf(const std::vector<SetFile>& files);

/// A set's address ends in its own folder, and a slash. This is that folder's name.
QString setFolderIn(const QString& destination);

} // namespace countersign
