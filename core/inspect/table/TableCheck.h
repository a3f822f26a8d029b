#pragma once

#include "inspect/ReaderContext.h"
#include "inspect/text/Encoding.h"

namespace countersign {

/// Separated values, held to the rule's columns. Both of these stream, so a file's size does not matter.
Result<> checkTable(ReaderContext& context, Encoding encoding);
Result<> checkPlainText(ReaderContext& context, Encoding encoding);

/// Records the checks that any table has been through.
void noteTableChecks(ReaderContext& context);

} // namespace countersign
