#pragma once

#include "operations/Review.h"
#include "widgets/Facts.h"

namespace countersign::ui {

/// Who asked for a file, under what, and what has been decided on it.
Facts::List factsOfReview(const Review& review);

} // namespace countersign::ui
