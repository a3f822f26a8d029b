#pragma once

#include "sandbox/CellImage.h"

#include <QStringList>

namespace countersign {

/// Those of the set in docs/cells.md that this machine has: Python's by the names that import them, and then
/// programs.
QStringList cellLibraries(const std::optional<CellImage>& image = {});

} // namespace countersign
