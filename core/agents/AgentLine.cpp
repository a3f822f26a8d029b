#include "agents/AgentLine.h"

#include "base/Json.h"

namespace countersign {

AgentLine::AgentLine(Home home, QString token)
    : m_home(std::move(home))
    , m_token(std::move(token))
{
}

Result<Session*> AgentLine::session()
{
    if (!m_sessions.hasLocalData() || !m_sessions.localData()->isConnected()) {
        Session fresh = TRY(Session::openAs(m_home, {.token = m_token}));
        m_sessions.setLocalData(new Session(std::move(fresh)));
    }
    return m_sessions.localData();
}

Result<QJsonObject> ownPolicy(Session& session, const QString& name)
{
    const QJsonArray policies = TRY(session.list("policy.list"));
    return ownPolicy(session, objectsOf(policies), name);
}

Result<QJsonObject> ownPolicy(const Session& session, const std::vector<QJsonObject>& policies,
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
                        .arg(session.profile()["name"].toString()));
    return fail(ErrorCode::NotFound, "Name one of this agent's policies: " + names.join(", ") + '.');
}

} // namespace countersign
