#pragma once

#include "connection/Link.h"
#include "operations/Review.h"
#include "review/QueueEntries.h"

namespace countersign::ui {

/// The dim line under a file's title: what it is, and who made it or why it is held.
QString summaryOfFile(const Link& link, const Review& review);
/// Empty unless there is one.
QString describeWaitingCopy(const ArtifactView& file);
/// Says how many of a task's other files are quarantined or still being checked, if any are.
QString describeHeldSiblings(const ArtifactView& file, const QueueFiles& others);

/// Where a mail, a form or a call would go, or has gone. Empty for any other file.
QString destinationOfAction(const Review& review);

} // namespace countersign::ui
