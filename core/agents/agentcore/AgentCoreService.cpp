#include "agents/agentcore/AgentCoreService.h"

#include "api/Sessions.h"

namespace countersign::agentcore {

Result<std::unique_ptr<Service>> Service::create(AgentLine& line, const Settings& settings)
{
    Client& client = *TRY(line.client());
    // With several and none named, clients must use the ids that the control plane lists.
    if (const auto policy = ownPolicy(client, settings.builtInPolicy))
        TRY(client.ask(PrepareSessions{policy->under()}));
    else if (!settings.builtInPolicy.isEmpty())
        return Failure(policy.error());
    return std::make_unique<Service>(line, client.profile().name, settings);
}

Service::Service(AgentLine& agentLine, QString agentName, Settings given)
    : line(agentLine)
    , keyId(std::move(agentName))
    , settings(std::move(given))
    , quiet(agentLine, settings.quietTime)
{
}

void Service::setStreamEnabled(const QString& task, bool isEnabled)
{
    const std::scoped_lock lock(m_mutex);
    if (isEnabled)
        m_disabledStreams.remove(task);
    else
        m_disabledStreams.insert(task);
}

bool Service::isStreamEnabled(const QString& task) const
{
    const std::scoped_lock lock(m_mutex);
    return !m_disabledStreams.contains(task);
}

} // namespace countersign::agentcore
