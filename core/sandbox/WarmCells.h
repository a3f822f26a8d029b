#pragma once

#include "sandbox/CodeCell.h"
#include "sandbox/ForkServer.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

namespace countersign {

/// Gives each session a cell that nothing has used, with pandas loaded where it can be. Until it has its
/// inputs, a cell depends only on its site and limits, so some are made ahead of time. Safe on any thread.
class WarmCells {
public:
    /// The spec needs no command or programs.
    Result<CodeCell> take(const CellSpec& spec, const std::stop_token& stop);
    /// Has spares made, for sessions with this site and these limits.
    void prepare(const CellSpec& spec);
    /// While many are open, their memory matters more than the next burst.
    void noteOpenSessions(qint64 count) { m_openSessions = count; }

private:
    struct Shelf {
        CellSpec spec;
        std::vector<CodeCell> spares;
    };

    bool isShort(const Shelf& shelf) const;
    void tend(std::unique_lock<std::mutex>& lock);
    Result<CodeCell> make(const CellSpec& spec, const std::stop_token& stop);
    std::optional<CodeCell> takeSpare(const CellSpec& spec);
    std::deque<Shelf>::iterator shelfFor(const CellSpec& spec);
    void restock(const std::stop_token& stop);

    ForkServer m_forkServer;
    std::mutex m_mutex;
    std::condition_variable_any m_demand;
    std::deque<Shelf> m_shelves; ///< From the most lately wanted.
    std::atomic<qint64> m_openSessions = 0;
    std::chrono::steady_clock::time_point m_lastTaken;
    std::jthread m_stocker; ///< A spare dies with this thread, even once it has been taken.
};

} // namespace countersign
