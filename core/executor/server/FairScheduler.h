#pragma once

#include <QTimer>

#include <deque>
#include <functional>
#include <map>

namespace countersign {

/// Shares the main thread between lanes. The lane that has had least of it goes next, so one that is crowded
/// or costly delays only itself.
class FairScheduler {
public:
    FairScheduler();

    void await(const QString& lane, std::function<void()> work);

private:
    struct Lane {
        std::deque<std::function<void()>> waiting;
        std::chrono::nanoseconds used{};
    };

    void serveSome();

    std::map<QString, Lane> m_lanes;
    std::chrono::nanoseconds
        m_pace{}; ///< What the lane that was last served had used. Idling earns no credit.
    QTimer m_timer;
};

} // namespace countersign
