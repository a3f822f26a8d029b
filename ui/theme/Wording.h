#pragma once

#include "base/Time.h"
#include "findings/Inspection.h"
#include "theme/Theme.h"

#include <QJsonValue>

namespace countersign::ui {

/// The state of a task, step, artifact or delivery.
Tone toneOfState(const QString& state);
/// "✓ Verified", "Ready for review".
QString describeState(const QString& state);
/// The same within a sentence: "verified".
QString nameOfState(const QString& state);
/// The codes of the findings that hold an artifact back.
QStringList causesOf(const QJsonObject& artifact);
/// In local time: "2030-01-31 09:30:05".
QString describeTime(Time time);
QString describeTime(const QJsonValue& time);
/// "just now", "4 min", "3 d".
QString describeAge(const QJsonValue& time);
/// The time until then: "0:09", "1:30:00".
QString describeCountdown(Time time);
/// A tooltip's format cannot be set, so it is given markup that shows the text as it is.
QString plainToolTip(const QString& text);

/// "89 d left", "expired".
QString describeTimeLeft(const QJsonValue& time);

Tone toneOfSeverity(Severity severity);
/// Muted for no mark.
Tone toneOfMark(RowMark mark);
/// "+ ", "! ", or nothing.
QString symbolOfMark(RowMark mark);

/// Pins down each right-to-left word, so that it cannot draw the numbers and signs after it into its own
/// order.
QString inReadingOrder(const QString& text);

/// Roles, actions and other words of the protocol, in the reader's language and joined by commas.
QString describeTerms(const QStringList& terms);

/// From its name in `Executors`.
QString describeExecutor(const QString& name);

} // namespace countersign::ui
