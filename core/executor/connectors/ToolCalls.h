#pragma once

#include "executor/connectors/ToolReads.h"
#include "executor/connectors/ToolRegistry.h"
#include "executor/workflow/Runner.h"

#include <QTimer>

namespace countersign {

/// A connector that someone may use, with the policy that says so.
struct UsableConnector {
    PolicyRecord policy;
    EffectRule rule;
};

/// Those of the policies that list this requester, paused or not.
std::vector<UsableConnector> connectorsFor(const CachedStore& store, const Principal& requester);

struct ToolCall {
    QString requesterId;
    QString name; ///< Such as `tickets__search`.
    QByteArray arguments;
    TaskId task; ///< A running one of the requester's, if they named any.
    bool isByCode = false; ///< That task's.
};

/// Agents' calls to other servers' tools. This is the enforcement point for a connector's `reads` and
/// `writes`: no other way leads to a server without an approval. Main thread only.
class ToolCalls {
public:
    using Done = ToolReads::Done;

    ToolCalls(CachedStore& store, Outbound& outbound, Tokens& tokens, ToolRegistry& registry,
              Sessions& sessions, Runner& runner);

    /// Unless it fails, `done` is called later, on the main thread.
    Result<> call(ToolCall asked, const Done& done);
    /// Breaks off the reads that a pause covers.
    void halt(const PauseRecord& pause);
    void stop();

private:
    /// A call that is allowed.
    struct Plan {
        UsableConnector connector;
        QString tool;
        bool writes = false;
        std::shared_ptr<LiveTask> task; ///< Null if it is made outside any.

        Result<ToolDefinition> definitionIn(const Store& store) const;
    };
    struct Reader {
        std::shared_ptr<ToolReads> reads;
        bool wasUsed = false;
    };

    Result<Plan> planOf(const ToolCall& asked) const;
    Result<> carryOut(const ToolCall& asked, const Plan& plan, const ToolDefinition& tool, const Done& done);
    Result<> read(const ToolCall& asked, const Plan& plan, const std::shared_ptr<LiveTask>& live,
                  const Done& done);
    Result<> write(const ToolCall& asked, const ActionTerms& terms, const LiveTask& live, const Done& done);
    /// The task that holds what a requester calls outside any session, for a while.
    Result<std::shared_ptr<LiveTask>> ledgerFor(const QString& requesterId, const UsableConnector& connector);
    void sweep();

    CachedStore& m_store;
    Outbound& m_outbound;
    Tokens& m_tokens;
    ToolRegistry& m_registry;
    Sessions& m_sessions;
    Runner& m_runner;
    std::map<QString, std::shared_ptr<LiveTask>> m_ledgers;
    std::map<QString, Reader> m_readers; ///< By task and connector.
    QTimer m_sweeping;
    Workers m_workers{16}; ///< For each server, so that one that stalls holds up no other.
};

} // namespace countersign
