#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// Where security staff release, reject or delete what failed its checks.
class QuarantineScreen : public Desk {
public:
    explicit QuarantineScreen(Link& link);

private:
    void release(const Review& review);
};

} // namespace countersign::ui
