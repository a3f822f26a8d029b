#pragma once

#include "base/Time.h"

#include <QTimer>

namespace countersign::ui {

/// Up to a quarter more or less. A team's consoles all hear of a change at once, and should not ask in step.
Duration withJitter(Duration time);

/// Acts at once when asked, and then once more at most for all that is asked while it rests.
class Throttle {
public:
    Throttle(Duration rest, std::function<void()> act);

    void ask();

private:
    Duration m_restTime;
    std::function<void()> m_act;
    QTimer m_rest;
    bool m_isWanted = false;
};

} // namespace countersign::ui
