#pragma once

#include "review/Desk.h"

namespace countersign::ui {

class Remedies;

/// Where security staff redact, release, return, reject or delete what failed its checks.
class QuarantineScreen : public Desk {
public:
    explicit QuarantineScreen(Link& link);

private:
    CommandAction* addCopyWithoutCauses(Remedies* remedies);
    void release(const Review& review);
};

} // namespace countersign::ui
