#pragma once

#include "findings/Standing.h"

namespace countersign {

/// "Proven", "Page was down", "Not in their list".
QString nameOfStanding(const RowStanding& standing);

/// With its sign, and to the cent unless that is noise: "+2,340", "−0.89".
QString describeAmount(double amount, const QString& currency = {});
/// "€" for "EUR". Any other is left as it is stated.
QString signOfCurrency(const QString& currency);
/// What the amounts at stake are in: "€ a year", "At stake".
QString headingOfStakes(const Stakes& stakes);
/// "+€4,212 a year". Empty if there is no total.
QString describeStake(const Stakes& stakes);
/// "over 6 changes".
QString describeChangesAtStake(const Stakes& stakes);

} // namespace countersign
