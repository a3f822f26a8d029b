#pragma once

#include "connection/Link.h"
#include "widgets/Banner.h"

namespace countersign::ui {

/// Keeps watch on the log, and stays on show once it has been rewritten or cut short.
class LogAlarm : public Banner {
    Q_OBJECT

public:
    explicit LogAlarm(Link& link);

signals:
    /// Not for a check that could not be made.
    void judged(bool isIntact);

private:
    void check();
    void offerToAccept();

    Link& m_link;
    QTimer m_soon;
    bool m_owesFullCheck = true;
    bool m_isChecking = false;
};

} // namespace countersign::ui
