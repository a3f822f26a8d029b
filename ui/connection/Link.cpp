#include "connection/Link.h"

#include "base/Time.h"

namespace countersign::ui {

Link::Link(Home home, Identity identity, QObject* parent)
    : QObject(parent)
    , m_home(std::move(home))
    , m_identity(std::move(identity))
{
    // Someone may have stopped the executor on purpose, so retrying does not start it.
    m_retry.setSingleShot(true);
    m_retry.setInterval(m_home.remote() ? 2s : 500ms);
    connect(&m_retry, &QTimer::timeout, this, [this] { watch(IfStopped::Fail); });

    connectNow();
}

QStringList Link::tenantsAs(Role role) const
{
    QStringList found;
    for (const Grant& grant : m_profile.grants) {
        if (grant.role == role)
            found.append(grant.tenant);
    }
    return found;
}

QString Link::fullName(const QString& name) const
{
    const QString shown = displayName(name);
    return shown.compare(name, Qt::CaseInsensitive) == 0 ? shown : QString("%1 (%2)").arg(shown, name);
}

void Link::watch(IfStopped ifStopped)
{
    m_retry.stop();
    m_watch.request_stop();
    m_watch = m_jobs.run(
        this,
        [=, this, home = m_home, identity = m_identity](const std::stop_token& stop) -> Result<> {
            Client client = TRY(Client::openAs(home, identity, ifStopped, stop));
            for (;;) {
                // Only a change to the rules can change the profile, or a name.
                const PrincipalView profile = TRY(client.ask(Subscribe{.follow = true}));
                const DisplayNames names = TRY(client.ask(GetDisplayNames()));
                ChangeKind kind = ChangeKind::Rules;
                do {
                    QMetaObject::invokeMethod(
                        this, [=, this] { noteChange(profile, names, kind); }, Qt::QueuedConnection);
                    kind = TRY(client.awaitChange());
                } while (kind != ChangeKind::Rules);
            }
        },
        [this](const Result<>& ended) {
            m_isConnected = false;
            const bool isAway
                = ended.error().code == ErrorCode::Unreachable || ended.error().code == ErrorCode::LimitBusy;
            emit disconnected(ended.error().message);
            if (isAway)
                m_retry.start();
            else
                m_profile.roles.clear();
        });
}

void Link::noteChange(const PrincipalView& profile, const DisplayNames& names, ChangeKind kind)
{

    m_profile = profile;
    m_names = names;
    m_clients.expectProfile(m_profile);
    if (!std::exchange(m_isConnected, true))
        emit connected();
    emit progressed();
    if (kind >= ChangeKind::Work)
        emit changed(kind);
    if (kind >= ChangeKind::Deliveries)
        emit deliveriesChanged();
    if (kind >= ChangeKind::Rules)
        emit rulesChanged();
}

} // namespace countersign::ui
