#pragma once

#include "inspect/Reading.h"
#include "inspect/text/Encoding.h"

namespace countersign {

/// Separated values, held to the rule's columns. Both of these stream, so a file's size does not matter.
Result<> checkTable(Reading& reading, Encoding encoding);
Result<> checkPlainText(Reading& reading, Encoding encoding);

/// Records the checks that any table has been through.
void noteTableChecks(Reading& reading);

} // namespace countersign
