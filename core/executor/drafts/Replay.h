#pragma once

#include "platform/Home.h"
#include "policy/Policy.h"
#include "store/Blobs.h"
#include "store/Records.h"
#include "store/TaskRecords.h"

#include <stop_token>

namespace countersign {

/// One ended task, with all that a worker needs to tell what a draft of its policy would have made of it.
/// Administrators see no content, so the answer names only what a policy spells out, and finding codes.
struct Replay {
    TaskRecord task;
    Policy current;
    Policy draft;
    std::vector<StepRecord> steps;
    std::vector<ArtifactRecord> artifacts;
    Home home;
    Blobs blobs;
    bool seesContent = false; ///< If not, values are not tried: a run of drafts could read them out.

    /// What would go otherwise under the draft than under the current version, in sentences. Slow.
    QStringList differences(const std::stop_token& stop) const;
};

} // namespace countersign
