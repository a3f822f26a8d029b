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
    const std::vector<QJsonObject> policies = objectsOf(TRY(session.list("policy.list")));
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

bool isPlainText(const QByteArray& bytes)
{
    return !bytes.contains('\0') && QString::fromUtf8(bytes).toUtf8() == bytes;
}

} // namespace countersign
