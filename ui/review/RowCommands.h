#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// What can be done with a table's current row.
QList<QAction*> addRowCommands(Desk& desk);
/// Makes a change set from a report's rows. Its button is there only where the policy has change sets.
CommandAction* addPropose(Desk& desk);

} // namespace countersign::ui
