#pragma once

#include "findings/Inspection.h"

namespace countersign::ui {

/// Puts cells on the clipboard so that a spreadsheet takes each as text: never as a formula, and without
/// turning 00123 into a number.
void copyCells(const Rows& rows);

} // namespace countersign::ui
