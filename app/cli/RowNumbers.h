#pragma once

#include "Command.h"
#include "operations/Review.h"

namespace countersign::cli {

/// The rows that an option lists, as in 3,5-9. They count from 1 under the header.
Result<std::vector<qint64>> rowsListedIn(const Invocation& call, const QString& option);

/// Whoever mends a workbook knows a row by the number that their spreadsheet gives it. Both count from 1.
Result<qint64> numberInSheet(Client& client, const Review& review, qint64 sheet, qint64 row);

} // namespace countersign::cli
