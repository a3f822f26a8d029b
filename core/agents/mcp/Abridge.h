#pragma once

#include "agents/mcp/Tool.h"

namespace countersign::mcp {

/// Whether it is under 50,000 characters, as JSON and with both of its forms counted. Some clients refuse
/// more, and a model's attention is the scarce thing. Pictures are not counted, as no model reads them as
/// text.
bool isShortEnough(const ToolResult& result);

/// Made short enough, by leaving out the middle of long texts, and then the ends of long lists. It says what
/// is left out. None if that is not enough.
std::optional<ToolResult> abridged(const ToolResult& result);

} // namespace countersign::mcp
