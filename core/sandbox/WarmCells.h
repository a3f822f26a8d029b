#pragma once

#include "sandbox/CodeCell.h"
#include "sandbox/ForkServer.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace countersign {

/// Gives each session a cell that nothing has used, with pandas loaded where it can be. A cell with no inputs
/// depends only on its limits, so a few of those are made ahead of time. Safe on any thread.
class WarmCells {
public:
    /// The spec needs no command or programs. With no inputs, the cell has only an empty params.json.
    Result<CodeCell> take(const CellSpec& spec, const std::stop_token& stop);
    /// Has spares made, for sessions with these limits and no inputs.
    void prepare(const CellLimits& limits);

private:
    struct Shelf {
        CellLimits limits;
        std::vector<CodeCell> spares;
    };

    Result<CodeCell> make(CellSpec spec, const std::stop_token& stop);
    std::optional<CodeCell> takeSpare(const CellLimits& limits);
    std::deque<Shelf>::iterator shelfFor(const CellLimits& limits);
    void restock(const std::stop_token& stop);

    ForkServer m_forkServer;
    std::mutex m_mutex;
    std::condition_variable_any m_demand;
    std::deque<Shelf> m_shelves; ///< From the most lately wanted.
    std::jthread m_stocker; ///< A spare dies with this thread, even once it has been taken.
};

} // namespace countersign
