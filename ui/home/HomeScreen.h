#pragma once

#include "connection/Link.h"
#include "widgets/Screen.h"

namespace countersign::ui {

class HomeScreen : public Screen {
public:
    explicit HomeScreen(Link& link);
};

} // namespace countersign::ui
