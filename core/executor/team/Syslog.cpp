#include "executor/team/Syslog.h"

#include "base/Json.h"
#include "executor/Log.h"
#include "executor/Workers.h"
#include "executor/team/Datagram.h"

#include <QJsonDocument>

namespace countersign {

namespace {

constexpr const char* kPlaceFile = "syslog.place";
constexpr qint64 kForwardedAtOnce = 50;
constexpr Duration kLongestStall = 30s;

QByteArray syslogMessageOf(const LogEntry& entry)
{
    constexpr qsizetype kLongestMessage = 8000; // What rsyslog takes, unless it is told otherwise.
    QByteArray text = entry.text.toUtf8();
    if (text.size() > kLongestMessage) {
        const QJsonObject whole = QJsonDocument::fromJson(text).object();
        QJsonObject brief{{"entry_sha256", Digest::of(text).hex()}};
        for (const char* field : {"seq", "time", "event", "tenant", "actor"})
            brief[field] = whole[field];
        text = compactJson(brief);
    }
    return "<86>countersign-audit: " + text; // The facility authpriv, at the level info.
}

} // namespace

Syslog::Syslog(CachedStore& store, QString socket)
    : m_store(store)
    , m_socket(std::move(socket))
    , m_next(std::clamp<qint64>(
          readSmallFile(store.home().file(kPlaceFile), kKiB).value_or(QByteArray()).toLongLong(), 0,
          store.log().size()))
    , m_saved(m_next)
{
    m_timer.setSingleShot(true);
    m_timer.callOnTimeout([this] { guardInBackground([this] { forwardSome(); }); });
    m_timer.start(0);
    m_saving.callOnTimeout([this] { savePlace(); });
    m_saving.start(10s);
    store.listen(&m_timer, [this](const Event&) {
        if (!m_timer.isActive())
            m_timer.start(50ms);
    });
}

Syslog::~Syslog()
{
    guardInBackground([this] { forwardSome(); });
    savePlace();
}

void Syslog::forwardSome()
{
    const std::vector<LogEntry> entries = m_store.log().entriesFrom(m_next, kForwardedAtOnce);
    for (const LogEntry& entry : entries) {
        const int problem = sendDatagram(m_socket, syslogMessageOf(entry));
        if (problem != EAGAIN)
            m_patience = QDeadlineTimer(QDeadlineTimer::Forever);
        else if (m_patience.isForever())
            m_patience.setRemainingTime(kLongestStall);
        const bool isAway = problem == EAGAIN ? m_patience.hasExpired() : problem != 0;
        if (!std::exchange(m_isFailing, isAway) && isAway)
            Log::warn("syslog.failed", {{"cause", qt_error_string(problem)}});
        if (problem != 0) {
            m_timer.start(isAway ? 2s : 10ms);
            return;
        }
        m_next = entry.sequence + 1;
    }
    if (!entries.empty())
        m_timer.start(1ms);
}

void Syslog::savePlace()
{
    if (m_next != m_saved && writePrivateFile(m_store.home().file(kPlaceFile), QByteArray::number(m_next)))
        m_saved = m_next;
}

} // namespace countersign
