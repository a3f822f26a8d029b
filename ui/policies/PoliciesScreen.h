#pragma once

#include "common/Link.h"
#include "common/Screen.h"

namespace countersign::ui {

/// The policies in force or, while there is a draft, its editor.
class PoliciesScreen : public Screen {
public:
    explicit PoliciesScreen(Link& link);
};

} // namespace countersign::ui
