#include "agents/AgentLine.h"

#include "base/Json.h"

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

Result<QJsonObject> ownPolicy(Client& client, const QString& name)
{
    const QJsonArray policies = TRY(client.list("policy.list"));
    return ownPolicy(client, objectsOf(policies), name);
}

Result<QJsonObject> ownPolicy(const Client& client, const std::vector<QJsonObject>& policies,
                              const QString& name)
{
    QStringList names;
    for (const QJsonObject& policy : policies) {
        if (policy["name"] == name || (name.isEmpty() && policies.size() == 1))
            return policy;
        names << policy["name"].toString();
    }
    if (names.isEmpty())
        return fail(ErrorCode::TaskNotPermitted,
                    QString("No policy lists %1 among its requesters. An administrator can add it to one.")
                        .arg(client.profile()["name"].toString()));
    return fail(ErrorCode::NotFound, "Name one of this agent's policies: " + names.join(", ") + '.');
}

} // namespace countersign
