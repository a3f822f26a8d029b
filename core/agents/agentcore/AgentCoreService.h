#pragma once

#include "agents/AgentLine.h"
#include "agents/agentcore/IdempotencyCache.h"
#include "agents/agentcore/QuietSessions.h"

#include <QSet>

namespace countersign::agentcore {

struct Settings {
    QString builtInPolicy; ///< What AWS's own ids stand for. Empty for the agent's only one.
    Duration quietTime = 1min; ///< After which an open session's outputs go to review.
    /// Off unless asked for, since Strands puts an image block's bytes into its model's context as text.
    bool sendsFigures = false;
};

/// What every connection to one server shares.
class Service {
public:
    /// Checks the token and the policy's name, and has cells made ready.
    static Result<std::unique_ptr<Service>> create(AgentLine& line, const Settings& settings);
    Service(AgentLine& agentLine, QString agentName, Settings given);

    /// A client turns a browser's automation stream off and on.
    void setStreamEnabled(const QString& task, bool isEnabled);
    bool isStreamEnabled(const QString& task) const;

    AgentLine& line;
    const QString keyId;
    const Settings settings;
    IdempotencyCache once;
    QuietSessions quiet;

private:
    mutable std::mutex m_mutex;
    QSet<QString> m_disabledStreams;
};

} // namespace countersign::agentcore
