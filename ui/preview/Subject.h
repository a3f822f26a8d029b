#pragma once

#include "api/ArtifactView.h"
#include "preview/ShownFile.h"

namespace countersign::ui {

/// The file on show: an artifact, or a file inside one.
struct Subject {
    ShownFile file;
    qint64 size = 0;
    Inspection outline;
    Findings findings; ///< Those that lie in this file.
    bool compares = false; ///< Its policy sets two of its columns against each other.
    QString against; ///< An earlier artifact. If set, only the changes from that are shown.

    /// Whether it has pages, or is a picture.
    bool hasDrawing() const;
    bool hidesSomething() const;
};

Subject subjectOf(const ArtifactView& artifact, const std::shared_ptr<KeptAnswers>& kept = {});
/// -1 is the file itself.
Findings findingsWithin(Findings findings, qint64 member);

/// A row of an artifact.
struct RowPlace {
    qint64 table = 0;
    qint64 row = 0; ///< From 0, under the header.
    qint64 number = 0; ///< As it is shown.
};

} // namespace countersign::ui
