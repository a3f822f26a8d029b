#include "agents/AgentLine.h"

namespace countersign {

AgentLine::AgentLine(Home home, QString token)
    : m_home(std::move(home))
    , m_token(std::move(token))
{
}

Result<Client*> AgentLine::client()
{
    if (!m_clients.hasLocalData() || !m_clients.localData()->isConnected()) {
        Client fresh = TRY(Client::openAs(m_home, {.token = m_token}));
        m_clients.setLocalData(new Client(std::move(fresh)));
    }
    return m_clients.localData();
}

Result<Client> AgentLine::inBackground(std::stop_token stop) const
{
    return Client::openAs(m_home, {.token = m_token}, IfStopped::Fail, std::move(stop));
}

Result<PolicyView> ownPolicy(Client& client, const QString& name)
{
    return ownPolicy(client, TRY(client.list(ListPolicies())), name);
}

Result<PolicyView> ownPolicy(const Client& client, const std::vector<PolicyView>& policies,
                             const QString& name)
{
    QStringList names;
    for (const PolicyView& policy : policies) {
        if (policy.name == name || (name.isEmpty() && policies.size() == 1))
            return policy;
        names << policy.name;
    }
    if (names.isEmpty())
        return fail(ErrorCode::TaskNotPermitted,
                    QString("No policy lists %1 among its requesters. An administrator can add it to one.")
                        .arg(client.profile().name));
    return fail(ErrorCode::NotFound, "Name one of this agent's policies: " + names.join(", ") + '.');
}

} // namespace countersign
