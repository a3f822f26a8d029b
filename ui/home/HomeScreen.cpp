#include "home/HomeScreen.h"

#include "base/Tr.h"
#include "widgets/Layouts.h"
#include "widgets/PageHeader.h"

namespace countersign::ui {

HomeScreen::HomeScreen(Link&)
{
    setPanes({{columnOf({new PageHeader(Tr::tr("Home")), nullptr}), 0}});
}

} // namespace countersign::ui
