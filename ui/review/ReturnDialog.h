#pragma once

#include "operations/Review.h"
#include "widgets/ReasonDialog.h"

namespace countersign::ui {

/// Sends a file back for a new version, and shows every comment that is signed with that.
class ReturnDialog : public ReasonDialog {
public:
    ReturnDialog(Link& link, QWidget* parent, const Review& review, const std::vector<RowComment>& comments);
};

} // namespace countersign::ui
