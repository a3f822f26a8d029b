#pragma once

#include "api/Names.h"
#include "base/States.h"
#include "client/ClientPool.h"
#include "connection/BackgroundJobs.h"
#include "connection/Preferences.h"

#include <QTimer>

namespace countersign::ui {

/// One person's tie to the executor. It makes their requests in the background, says when anything has
/// changed, and keeps trying while the executor is away.
class Link : public QObject {
    Q_OBJECT

public:
    Link(Home home, Identity identity, QObject* parent = nullptr);

    const QString& person() const { return m_identity.person; }
    /// What to call a person or an agent on a screen.
    QString displayName(const QString& name) const { return m_names.byAccount.value(name, name); }
    /// The same with their account's name, for wherever a signature or a right is at stake.
    QString fullName(const QString& name) const;
    const Home& home() const { return m_home; }
    Preferences& preferences() { return m_preferences; }
    bool isConnected() const { return m_isConnected; }
    /// For showing and explaining only. The executor decides for itself.
    const PrincipalView& profile() const { return m_profile; }
    bool holds(Role role) const { return m_profile.holds(role); }
    QStringList roles() const { return namesOfAll(m_profile.roles); }
    QStringList tenants() const { return m_profile.tenants(); }
    QStringList tenantsAs(Role role) const;

    /// Runs `work` with a session of its own. See Jobs::run.
    template <class Work, class Done>
    std::stop_source run(QObject* owner, const Work& work, Done done)
    {
        const auto withClient
            = [this, work](const std::stop_token& stop) { return m_clients.lend(stop, work); };
        return m_jobs.run(owner, withClient, std::move(done));
    }

    /// Connects now, starting the executor if it is not running.
    void connectNow() { watch(IfStopped::Start); }

signals:
    /// Also on each connection, since anything may have happened before it.
    void changed(countersign::ChangeKind kind);
    /// These follow `changed`, if it may have touched what they name.
    void deliveriesChanged();
    void rulesChanged();
    /// A check has got further, or anything has changed.
    void progressed();
    void connected();
    void disconnected(const QString& why);

private:
    void watch(IfStopped ifStopped);
    void noteChange(const PrincipalView& profile, const DisplayNames& names, ChangeKind kind);

    Home m_home;
    Identity m_identity;
    Preferences m_preferences{m_home, m_identity.person};

    PrincipalView m_profile;
    DisplayNames m_names;
    bool m_isConnected = false;
    QTimer m_retry;
    ClientPool m_clients{m_home, m_identity};
    std::stop_source m_watch;
    BackgroundJobs m_jobs;
};

} // namespace countersign::ui
