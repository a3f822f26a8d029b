#pragma once

#include "executor/CachedStore.h"

namespace countersign {

/// What was found in a file, with what is now known against it from outside: how its task ended, its name,
/// its route and its original. Whatever `found` had of its earlier circumstances is left out.
Inspection withCircumstances(Inspection found, ArtifactRecord artifact, const TaskContext& context);

} // namespace countersign
