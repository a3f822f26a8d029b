#include "executor/server/FairScheduler.h"

#include "base/Time.h"

namespace countersign {

FairScheduler::FairScheduler()
{
    m_timer.callOnTimeout([this] { serveSome(); });
}

void FairScheduler::await(const QString& lane, std::function<void()> work)
{
    Lane& joined = m_lanes[lane];
    joined.used = std::max(joined.used, m_pace);
    joined.waiting.push_back(std::move(work));
    if (!m_timer.isActive())
        m_timer.start(0);
}

void FairScheduler::serveSome()
{
    using std::chrono::steady_clock;
    constexpr Duration kBetweenLooksAtSockets = 2ms;
    for (const auto end = steady_clock::now() + kBetweenLooksAtSockets; steady_clock::now() < end;) {
        const auto next = std::ranges::min_element(m_lanes, {}, [](const auto& each) {
            return std::pair(each.second.waiting.empty(), each.second.used);
        });
        Lane& lane = next->second;
        if (lane.waiting.empty()) {
            m_timer.stop();
            return;
        }
        const std::function<void()> work = std::move(lane.waiting.front());
        lane.waiting.pop_front();
        m_pace = lane.used;
        const auto began = steady_clock::now();
        work();
        lane.used += steady_clock::now() - began;
    }
}

} // namespace countersign
