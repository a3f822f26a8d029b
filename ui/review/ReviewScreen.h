#pragma once

#include "review/Desk.h"

namespace countersign::ui {

/// Where analysts approve.
class ReviewScreen : public Desk {
public:
    explicit ReviewScreen(Link& link);

private:
    CommandAction* addNewVersion(const CommandAction* approve);
};

} // namespace countersign::ui
