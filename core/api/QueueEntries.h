#pragma once

#include "api/ArtifactView.h"

namespace countersign {

// How a reviewer's queue is counted, wherever that is shown.

/// Whether it comes from its task's own run, and not from a reviewer's copy or proposal.
inline bool isTasksOwn(const ArtifactView& file)
{
    return !file.original && !file.report;
}

/// The same for the files of one entry, which can be signed together. Files that someone has signed already
/// can only be signed again as they were then.
inline QString queueEntryOf(const ArtifactView& file)
{
    if (file.state != ArtifactState::Candidate)
        return file.id;
    const auto waiting = std::ranges::find(file.deliveries, DeliveryState::Waiting, &DeliveryView::state);
    if (waiting != file.deliveries.end())
        return waiting->id;
    return isTasksOwn(file) ? QString(file.task) : QString(file.id);
}

/// Of a file in the caller's own queue. An entry counts once if this holds for any of its files.
inline bool waitsOnCaller(const ArtifactView& file)
{
    return file.state == ArtifactState::Returned
           || (file.state == ArtifactState::Candidate && orEmpty(file.mayApprove));
}

} // namespace countersign
