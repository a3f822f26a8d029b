#pragma once

#include "api/Tasks.h"
#include "theme/Wording.h"

namespace countersign::ui {

/// One that someone stopped did not fail by itself.
StateWords standingOfTask(const TaskSummary& task);

/// Why it failed, in plain words. Empty unless it did.
QString whyTaskFailed(const TaskView& task);

/// Why there is nothing to show of its code, or of what it printed.
QString whyTaskIsBlank(const TaskView& task);

/// Where one of its files has got to, and a few words on that.
StateWords standingOfFile(const ArtifactView& file);
QString detailOfFile(const ArtifactView& file);

} // namespace countersign::ui
