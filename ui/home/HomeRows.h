#pragma once

#include "api/Overview.h"
#include "connection/Link.h"
#include "home/RowList.h"
#include "widgets/Screen.h"

namespace countersign::ui {

// Home's rows, with their chips and buttons. `screen` is told where those lead.

RowList::Entry rowForMatter(Link& link, Screen* screen, const Matter& matter);
RowList::Entry rowForCause(Link& link, Screen* screen, const HeldCause& cause);

} // namespace countersign::ui
