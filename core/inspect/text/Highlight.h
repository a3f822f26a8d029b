#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

/// Adds a line of source to `line`, with colours. It looks at no other line, so nothing is ever greyed out by
/// a comment that opened out of sight.
void highlight(std::string_view source, const QString& type, LineBuilder& line);

} // namespace countersign
