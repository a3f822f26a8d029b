#pragma once

#include "inspect/ReaderContext.h"

namespace countersign {

/// Finds out what a file is from its content, and hands it to the reader of that format.
Result<> readContent(ReaderContext& context);

} // namespace countersign
