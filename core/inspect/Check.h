#pragma once

#include "findings/Inspection.h"
#include "findings/Rules.h"
#include "inspect/Source.h"

namespace countersign {

/// Reads a whole file and holds it to a rule. What cannot be read is a finding, never a clean result.
Result<Inspection> checkFile(const Source& file, const ContentRule& rule, const std::vector<Source>& inputs);

} // namespace countersign
