#pragma once

#include "connection/Link.h"
#include "widgets/Banner.h"

namespace countersign::ui {

/// Stays on show to an operator until the recovery key has been saved.
class RecoveryStrip : public Banner {
public:
    explicit RecoveryStrip(Link& link);

private:
    void refresh();

    Link& m_link;
};

} // namespace countersign::ui
