#pragma once

#include "inspect/Reading.h"

namespace countersign {

/// Finds out what a file is from its content, and hands it to the reader of that format.
Result<> readContent(Reading& reading);

} // namespace countersign
