#pragma once

#include "operations/Tasks.h"
#include "support/Installation.h"

namespace countersign::test {

/// A policy under which report.csv is proven against two inputs, and its accepted rows can be proposed.
PolicyParts pricePolicy();

/// A task that compares `count` products, of which the first eight are: two that nothing proves, at 2 and 5,
/// and changes of +2,340, +1,176, +876, −534 and +258 euros a year, at 3, 7, 1, 8 and 4. The rest match.
TaskRequest writePriceTask(const Sandpit& site, int count = 120);
/// Runs that, and returns the report's id.
QString runPriceReport(const Sandpit& site, Client& requester, int count = 120);

} // namespace countersign::test
