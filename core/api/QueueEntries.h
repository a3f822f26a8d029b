#pragma once

#include "api/ArtifactView.h"

namespace countersign {

// How a reviewer's queue is counted, wherever that is shown.

/// Whether it is one of its task's files or a copy of one, and neither an action nor a reviewer's proposal.
inline bool isTasksOwn(const ArtifactView& file)
{
    return !file.report && !file.action;
}

/// Whether `file` takes the place of `other` in their task's set, as a copy or a later file of that name
/// does.
inline bool standsFor(const ArtifactView& file, const ArtifactView& other)
{
    return file.task == other.task && file.state == ArtifactState::Candidate && file.created > other.created
           && (file.name == other.name || file.original == other.id);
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
