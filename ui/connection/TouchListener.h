#pragma once

#include <QtGlobal>

#include <functional>

namespace countersign::ui {

/// While it lives, it is told whenever work on its own thread begins to wait for a security key's touch.
class TouchListener {
public:
    explicit TouchListener(std::function<void()> tell);
    ~TouchListener();
    Q_DISABLE_COPY_MOVE(TouchListener)

private:
    std::function<void()> m_tell;
};

} // namespace countersign::ui
