#pragma once

#include "executor/calls/TaskCalls.h"
#include "executor/rehearsal/CallMirror.h"
#include "executor/sessions/JobQueue.h"
#include "executor/sessions/OutputCopies.h"
#include "sandbox/WarmCells.h"

namespace countersign {

/// A task that stays open like a notebook. Its cell is served on a worker, and it is otherwise the main
/// thread's.
class LiveSession {
public:
    explicit LiveSession(std::shared_ptr<LiveTask> task);

    const std::shared_ptr<LiveTask> live;
    TaskCalls calls{*live};
    /// Takes the orders of resources/cell/cell_files.py. Work on other threads may outlast the session.
    const std::shared_ptr<CellRpc> cell = std::make_shared<CellRpc>(calls.handlerFor(UserAgent::Code));
    Transcript transcript{*live};
    JobQueue jobs{*cell, transcript, live->terms.execution.timeout};
    CallMirror mirror{*this}; ///< For a real run.

    /// On the worker. Returns when the session has ended, with what it left.
    Attempt serve(WarmCells& cells);
    /// Its outputs go to review. If a job is still running, the session has failed.
    void close();
    bool isClosing() const { return m_isClosing; }

private:
    OutputCopies m_copies{*live, transcript};
    bool m_isClosing = false;
};

/// Why a session that has ended takes no more requests.
Error endOfSession(const std::optional<Error>& cause);

} // namespace countersign
