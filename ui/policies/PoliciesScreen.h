#pragma once

#include "connection/Link.h"
#include "widgets/Screen.h"

namespace countersign::ui {

/// The policies in force or, while there is a draft, its editor.
class PoliciesScreen : public Screen {
public:
    explicit PoliciesScreen(Link& link);
};

} // namespace countersign::ui
