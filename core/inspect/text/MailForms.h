#pragma once

#include "inspect/text/Mail.h"

namespace countersign {

/// Where a plain form of a mail's body first parts from the form that is shown, in the words of both. Empty
/// if they have the same words in the same order. `choice` is as the parts have it.
Result<QString> differenceOfForms(const Mail& mail, int choice);

} // namespace countersign
