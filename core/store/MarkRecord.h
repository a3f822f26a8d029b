#pragma once

#include "base/Codec.h"
#include "base/Ids.h"

namespace countersign {

/// What one person has made of one row of an artifact.
struct MarkRecord {
    ArtifactId artifact;
    QString personId;
    qint64 sheet = 0;
    qint64 place = 0; ///< From 0, under the header.
    qint64 number = 0;
    QString choice;
    QString note; ///< It can quote the file, so marks are erased with that.
};
DESCRIBE(MarkRecord, artifact, personId, sheet, place, number, choice, note)

} // namespace countersign
