#pragma once

#include "base/Time.h"

#include <mutex>

namespace countersign {

/// Spaces requests out to a steady rate, after a burst. Safe on any thread.
class Pace {
public:
    static constexpr Duration kInterval = 10ms;
    static constexpr int kBurst = 200;

    /// Books a request that is wanted at `now`, and says how long it must wait.
    Duration delayAt(std::chrono::steady_clock::time_point now)
    {
        const std::scoped_lock lock(m_mutex);
        m_next = std::max(m_next, now - kBurst * kInterval) + kInterval;
        return std::max(std::chrono::ceil<Duration>(m_next - now), Duration::zero());
    }

private:
    std::mutex m_mutex;
    std::chrono::steady_clock::time_point m_next = std::chrono::steady_clock::time_point::min();
};

} // namespace countersign
