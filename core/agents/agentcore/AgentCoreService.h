#pragma once

#include "agents/AgentLine.h"
#include "agents/agentcore/IdempotencyCache.h"

#include <QSet>

namespace countersign::agentcore {

/// What every connection to one server shares.
class Service {
public:
    /// `builtInPolicy` may be empty. Checks the token and that name, and has cells made ready.
    static Result<std::unique_ptr<Service>> create(AgentLine& line, const QString& builtInPolicy);
    Service(AgentLine& agentLine, QString agentName, QString policy);

    /// A client turns a browser's automation stream off and on.
    void setStreamEnabled(const QString& task, bool isEnabled);
    bool isStreamEnabled(const QString& task) const;

    AgentLine& line;
    const QString keyId;
    const QString builtInPolicy; ///< What AWS's own ids stand for. Empty for the agent's only one.
    IdempotencyCache once;

private:
    mutable std::mutex m_mutex;
    QSet<QString> m_disabledStreams;
};

} // namespace countersign::agentcore
