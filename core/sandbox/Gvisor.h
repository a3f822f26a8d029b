#pragma once

#include "sandbox/Bubblewrap.h"

namespace countersign {

constexpr const char* kRunscPath = "/usr/bin/runsc";
/// Where the cell's files lie, as gVisor itself sees them.
constexpr const char* kGuestRoot = "/guest";

/// For a cell whose programs run on gVisor's kernel. gVisor in turn runs in namespaces that hold only the
/// cell's own files, so whatever breaks out of it has gained nothing yet.
Result<BubblewrapCommand> gvisorCommand(const CellSpec& spec, File info);

} // namespace countersign
