#include "common/Link.h"

#include "base/Json.h"
#include "base/Time.h"

namespace countersign::ui {

Link::Link(Home home, Identity identity, QObject* parent)
    : QObject(parent)
    , m_home(std::move(home))
    , m_identity(std::move(identity))
{
    // Someone may have stopped the executor on purpose, so retrying does not start it.
    m_retry.setSingleShot(true);
    m_retry.setInterval(500ms);
    connect(&m_retry, &QTimer::timeout, this, [this] { watch(IfStopped::Fail); });

    // A burst of changes becomes one refresh.
    m_settle.setSingleShot(true);
    m_settle.setInterval(30ms);
    connect(&m_settle, &QTimer::timeout, this, &Link::changed);
    connectNow();
}

bool Link::holds(Role role) const
{
    return m_roles.contains(nameOf(role));
}

QStringList Link::tenantsAs(Role role) const
{
    QStringList found;
    for (const QJsonObject& grant : objectsOf(m_profile["grants"])) {
        if (grant["role"] == nameOf(role))
            found.append(grant["tenant"].toString());
    }
    return found;
}

void Link::watch(IfStopped ifStopped)
{
    m_retry.stop();
    m_watch.request_stop();
    m_watch = m_jobs.run(
        this,
        [=, this, home = m_home, identity = m_identity](const std::stop_token& stop) -> Result<> {
            Session session = TRY(Session::openAs(home, identity, ifStopped, stop));
            for (;;) {
                const QJsonObject profile = TRY(session.call("subscribe"));
                QMetaObject::invokeMethod(this, [=, this] { noteChange(profile); }, Qt::QueuedConnection);
                TRY(session.awaitChange());
            }
        },
        [this](const Result<>& ended) {
            m_isConnected = false;
            const bool isAway = ended.error().code == ErrorCode::Unreachable;
            emit disconnected(ended.error().message);
            if (isAway)
                m_retry.start();
            else
                m_roles.clear();
        });
}

void Link::noteChange(const QJsonObject& profile)
{
    m_roles = stringsOf(profile["roles"]);
    m_profile = profile;
    if (!std::exchange(m_isConnected, true))
        emit connected();
    if (!m_settle.isActive())
        m_settle.start();
}

} // namespace countersign::ui
