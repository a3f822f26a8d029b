#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// What can be done with a table's current row.
QList<QAction*> addRowCommands(Desk& desk);
/// Makes a change set from a report's accepted rows. Its button is there once it has some.
CommandAction* addPropose(Desk& desk);

} // namespace countersign::ui
