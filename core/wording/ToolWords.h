#pragma once

#include "policy/Tools.h"

namespace countersign {

/// All that a server says of a tool, as lines to read or to compare. None, for a tool that is gone.
QStringList linesOfTool(const ToolDefinition& tool);

/// "Call of create, on tickets" for tickets__create.call. Any other name stays as it is.
QString titleOfCall(const QString& fileName);

} // namespace countersign
