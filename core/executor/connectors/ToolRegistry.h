#pragma once

#include "api/Connectors.h"
#include "executor/Workers.h"
#include "executor/connectors/Tokens.h"

#include <QDeadlineTimer>

namespace countersign {

/// What is stored of one of a connector's tools. Nothing, until its server has been seen to have it.
std::optional<ToolRecord> recordOfTool(const Store& store, const QString& tenant, const EffectRule& connector,
                                       const QString& tool);

/// Its definition, unless that has changed and no administrator has accepted the change.
Result<ToolDefinition> acceptedDefinition(const Store& store, const QString& tenant,
                                          const EffectRule& connector, const QString& tool);

/// Those that wait for an administrator, of the tools that the tenant's policies name.
std::vector<ToolChange> toolChangesIn(const CachedStore& store, const QString& tenant);

/// Asks a server for all its tools. Slow.
Result<std::vector<ToolDefinition>> listToolsAt(Outbound& outbound, const Endpoint& server,
                                                const std::stop_token& stop);

/// Keeps the stored definitions of tools in step with what their servers say. Main thread only.
class ToolRegistry {
public:
    using Done = std::function<void(const Result<>&)>;

    /// `changed` is called once a change has been stored.
    ToolRegistry(CachedStore& store, Outbound& outbound, Tokens& tokens, std::function<void()> changed);

    /// Asks the server again. `done` is called once, now or later.
    void
    refresh(const QString& tenant, const EffectRule& connector, const Done& done = [](const Result<>&) {});
    /// The same, unless it has been asked lately.
    void refreshIfStale(const QString& tenant, const EffectRule& connector);
    void stop() { m_workers.stop(); }

private:
    struct Listing {
        std::vector<Done> waiting;
        QDeadlineTimer freshness;
    };

    void note(const QString& tenant, const EffectRule& connector, const std::vector<ToolDefinition>& tools);

    CachedStore& m_store;
    Outbound& m_outbound;
    Tokens& m_tokens;
    std::function<void()> m_changed;
    std::map<QString, Listing> m_listings;
    QObject m_context;
    Workers m_workers{2}; ///< For each server.
};

} // namespace countersign
