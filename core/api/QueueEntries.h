#pragma once

#include "api/ArtifactView.h"

namespace countersign {

// How a reviewer's queue is counted, wherever that is shown.

/// The same for the files of one entry. That is a task's, but for a change set, a copy or a returned file,
/// which each stand alone.
inline QString queueEntryOf(const ArtifactView& file)
{
    const bool standsAlone = file.report || file.original || file.state == ArtifactState::Returned;
    return standsAlone ? QString(file.id) : QString(file.task);
}

/// Of a file in the caller's own queue. An entry counts once if this holds for any of its files.
inline bool waitsOnCaller(const ArtifactView& file)
{
    return file.state == ArtifactState::Returned
           || (file.state == ArtifactState::Candidate && orEmpty(file.mayApprove));
}

} // namespace countersign
