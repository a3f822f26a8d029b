#pragma once

#include "review/Desk.h"

namespace countersign::ui {

// The decisions that are signed with a reason.

/// `consequence` and `done` take the file's name.
void decideWithReason(Desk& desk, const Review& review, Action action, const QString& consequence,
                      const QString& done, const QStringList& reasons = {});

/// It goes with the reviewer's queries on its rows.
CommandAction* addReturn(Desk& desk);
CommandAction* addReject(Desk& desk, const QStringList& reasons);
CommandAction* addHold(Desk& desk);

} // namespace countersign::ui
