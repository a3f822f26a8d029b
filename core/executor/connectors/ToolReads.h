#pragma once

#include "api/Connectors.h"
#include "executor/calls/LiveTask.h"
#include "executor/connectors/Tokens.h"
#include "gateway/Masker.h"

namespace countersign {

/// One task's reads from one server. They share its MCP sessions, which no other task does. Safe on any
/// thread.
class ToolReads {
public:
    using Done = std::function<void(const Result<CallOutcome>&)>;

    explicit ToolReads(Outbound& outbound)
        : m_outbound(outbound)
    {
    }

    /// Calls a tool, and records its answer as a source of each of `tasks`, of which the first is the
    /// caller's. `done` is called once the answer has been stored, and before that is durable. Slow.
    void read(const Endpoint& server, const QString& tool, const QByteArray& arguments,
              const std::vector<std::shared_ptr<LiveTask>>& tasks, const std::stop_token& stop,
              const Done& done);

private:
    Result<Frame> exchange(const ReadByTool& job, const QByteArray& arguments, const std::stop_token& stop);

    Outbound& m_outbound;
    Maskers m_maskers;
    std::mutex m_mutex;
    std::vector<std::unique_ptr<OutboundProcess>> m_idle;
};

} // namespace countersign
