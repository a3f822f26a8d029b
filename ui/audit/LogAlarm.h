#pragma once

#include "connection/Link.h"
#include "widgets/Banner.h"

namespace countersign::ui {

/// Keeps watch on the log, and stays on show once it has been rewritten or cut short.
class LogAlarm : public Banner {
public:
    explicit LogAlarm(Link& link);

private:
    void check();
    void offerToAccept();

    Link& m_link;
    QTimer m_soon;
    bool m_owesFullCheck = true;
    bool m_isChecking = false;
};

} // namespace countersign::ui
