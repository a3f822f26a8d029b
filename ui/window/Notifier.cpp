#include "window/Notifier.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "review/QueueEntries.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QDBusPendingCallWatcher>
#include <QDBusPendingReply>
#include <QVariantMap>

namespace countersign::ui {

namespace {

constexpr int kMostRowsSearched = 500;
constexpr const char* kNotifications = "org.freedesktop.Notifications";
constexpr const char* kNotificationsPath = "/org/freedesktop/Notifications";

} // namespace

Notifier::Notifier(Link& link, QWidget* workspace)
    : QObject(workspace)
    , m_link(link)
    , m_workspace(workspace)
    , m_queue(new RecordModel<ListQueue>(link, {{{}, 0, queueEntryText}}, this))
{
    m_queue->followWhileHidden();
    connect(m_queue, &ListModel::refreshed, this, &Notifier::look);
    QDBusConnection::sessionBus().connect({}, kNotificationsPath, kNotifications, "ActionInvoked", this,
                                          SLOT(actionInvoked(uint, QString)));
}

void Notifier::look()
{
    const bool hasMore = m_queue->hasMore();
    const qsizetype waiting = countWaitingOnMe(*m_queue);
    emit waitingChanged(waiting == 0 ? QString() : QString::number(waiting) + (hasMore ? "+" : ""));
    // What is held or is for others must not hide that something waits behind it.
    if (waiting == 0 && m_queue->rowCount() < kMostRowsSearched)
        m_queue->fetchNextPage();
    if (m_queue->problem())
        return;

    QSet<QString> known;
    std::vector<ArtifactView> arrived;
    for (int row = 0; row < m_queue->rowCount(); ++row) {
        const ArtifactView& artifact = m_queue->at(row);
        const QString& id = artifact.id;
        const bool isReturned = artifact.state == ArtifactState::Returned;
        if (artifact.state == ArtifactState::Checking && m_known
            && m_known->contains(id)) // A new check does not make it news.
            known.insert(id);
        if (!orEmpty(artifact.mayApprove) && !orEmpty(artifact.mayRelease) && !isReturned)
            continue;
        // What has only moved up from a later page is no news either.
        const QString key = isReturned ? id + " returned" : orEmpty(artifact.mayRelease) ? id + " held" : id;
        known.insert(key);
        if (m_known && !m_known->contains(key) && artifact.created >= m_oldestKnown)
            arrived.push_back(artifact);
    }
    m_known = known;
    m_oldestKnown
        = hasMore && m_queue->rowCount() > 0 ? m_queue->at(m_queue->rowCount() - 1).created : Time();
    if (!arrived.empty() && !m_workspace->isActiveWindow()
        && Preferences(m_link.home()).value("notifies", true).toBool())
        notify(arrived);
}

void Notifier::notify(const std::vector<ArtifactView>& arrived)
{
    const ArtifactView& first = arrived.front();
    const QString summary = arrived.size() > 1
                                ? Tr::tr("%1 wait for you").arg(counted(std::ssize(arrived), "file"))
                            : first.state == ArtifactState::Returned ? Tr::tr("A file was returned to you")
                            : orEmpty(first.mayRelease) ? Tr::tr("A quarantined file waits for you")
                                                        : Tr::tr("A file waits for your approval");
    const QString body = Tr::tr("From %1, under %2").arg(m_link.displayName(first.requester), first.policy);
    m_announced = first;

    QDBusMessage call
        = QDBusMessage::createMethodCall(kNotifications, kNotificationsPath, kNotifications, "Notify");
    call << QCoreApplication::applicationName() << m_notification << "countersign" << summary
         << body.toHtmlEscaped() << QStringList{"default", Tr::tr("Open")} << QVariantMap() << -1;
    auto* watcher = new QDBusPendingCallWatcher(QDBusConnection::sessionBus().asyncCall(call), this);
    connect(watcher, &QDBusPendingCallWatcher::finished, this, [this, watcher] {
        const QDBusPendingReply<uint> reply = *watcher;
        m_notification = reply.isValid() ? reply.value() : 0;
        watcher->deleteLater();
    });
}

void Notifier::actionInvoked(uint notification, const QString&)
{
    if (notification == m_notification && notification != 0)
        emit opened(m_announced);
}

} // namespace countersign::ui
