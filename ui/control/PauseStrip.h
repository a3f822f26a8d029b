#pragma once

#include "common/Banner.h"
#include "common/Link.h"

namespace countersign::ui {

class Command;

/// The kill switch: a command to pause, and a strip that says what is paused and offers to resume.
class PauseStrip : public Banner {
public:
    /// The command's shortcut works anywhere in `window`.
    PauseStrip(Link& link, QWidget* window);

    Command* command() const { return m_pause; }

private:
    void refresh();
    void pause();
    void resume();

    Link& m_link;
    Command* m_pause;
    std::vector<QJsonObject> m_liftable;
    std::stop_source m_job;
};

} // namespace countersign::ui
