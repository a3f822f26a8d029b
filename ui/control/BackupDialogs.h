#pragma once

#include "widgets/WorkDialog.h"

namespace countersign::ui {

/// Both are opened. Their answers have a `sentence`.
WorkDialog* askToBackUp(Link& link, QWidget* parent);
WorkDialog* askToRestore(Link& link, QWidget* parent);
WorkDialog* askToSaveRecoveryKey(Link& link, QWidget* parent);

} // namespace countersign::ui
