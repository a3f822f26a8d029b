#pragma once

#include "sandbox/LocalCell.h"
#include "sandbox/Process.h"

#include <mutex>

namespace countersign {

/// One Python, outside any cell, that has pandas loaded and never sees a task's data. It forks a kernel into
/// each new session's cell. The other end is resources/cell/fork_server.py. Safe on any thread.
class ForkServer {
public:
    /// `cell` is a session's namespace cell, and has had no order yet. The first call takes as long as a
    /// cold import of pandas.
    Result<> warm(const LocalCell& cell, const CellLimits& limits, const std::stop_token& stop);

private:
    Result<> start();
    Result<> ask(const QByteArray& request, const std::vector<int>& descriptors);

    std::mutex m_mutex;
    UnprivilegedProcess m_process;
    File m_requests;
};

} // namespace countersign
