#pragma once

#include "sandbox/InspectorCell.h"

#include <condition_variable>
#include <thread>

namespace countersign {

/// Inspectors that nothing has used, started ahead of time so that a session need not wait for one to cut its
/// inputs down. None is made until one has been wanted. Safe on any thread.
class SpareInspectors {
public:
    Result<InspectorCell> take(const std::stop_token& stop);
    void prepare();

private:
    void restock(const std::stop_token& stop);

    std::mutex m_mutex;
    std::condition_variable_any m_demand;
    std::vector<InspectorCell> m_spares;
    bool m_isWanted = false;
    std::chrono::steady_clock::time_point m_lastTaken;
    std::jthread m_stocker; ///< A spare dies with this thread, even once it has been taken.
};

} // namespace countersign
