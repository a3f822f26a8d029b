#pragma once

#include "executor/access/PathJudge.h"
#include "executor/workflow/Inputs.h"

namespace countersign {

/// Whether a request may give this file, by its path, for this input. Naming a path must not get round a
/// policy that guards that file, nor fetch back what was delivered. Slow.
Result<> checkMayName(const PathJudge& judge, const InputOrder& order, const InputRule& rule,
                      const PathFacts& file);

/// The same words whether or not a file is there, or they would map the rest of the machine.
Failure notNameable(const InputOrder& order, const InputRule& rule);

} // namespace countersign
