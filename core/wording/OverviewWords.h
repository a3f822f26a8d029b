#pragma once

#include "api/Overview.h"

#include <functional>

namespace countersign {

// An overview in words, for Home and the command line. They may quote untrusted text.

struct TwoLines {
    QString title;
    QString detail;

    bool operator==(const TwoLines&) const = default;
};

/// What to call a person or an agent.
using PersonNamer = std::function<QString(const QString&)>;

/// "Everything is running."
QString describeRunning(const Overview& overview);

/// What waits, is quarantined, is uncertain and was sent. Each has its number as its title.
std::array<TwoLines, 4> describeFigures(const Overview& overview);

TwoLines describeMatter(const Matter& matter, const PersonNamer& nameOfPerson);

/// "Hidden sheet", and "2 held · 1 returned, 1 waiting".
TwoLines describeCause(const HeldCause& cause);

/// The week so far. Days to come are left out, but for working days.
std::vector<DayOfWork> daysToShow(const Overview& overview, Time now = systemTime());
/// "Monday", and "12 sent, 2 held".
TwoLines describeDay(const DayOfWork& day);

} // namespace countersign
