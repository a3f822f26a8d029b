#include "operations/Redirect.h"

#include "base/Limits.h"
#include "base/Tr.h"

#include <QDeadlineTimer>
#include <QTcpSocket>

#include <deque>
#include <memory>

namespace countersign {
namespace {

constexpr qint64 kMaxVisitBytes = 64 * kKiB;
constexpr std::size_t kMaxVisitors = 16;
constexpr int kGlanceMilliseconds = 25;

/// Nothing until the whole head has come, since a browser takes a hang-up before that for a failure.
std::optional<QUrlQuery> queryOfVisit(QTcpSocket& visitor)
{
    visitor.waitForReadyRead(0);
    const QByteArray head = visitor.peek(kMaxVisitBytes);
    if (!head.contains("\r\n\r\n"))
        return {};
    const QString target = QString::fromLatin1(head).section(' ', 1, 1);
    return QUrlQuery(target.section('?', 1).replace('+', "%20"));
}

void answerVisit(QTcpSocket& visitor, const QByteArray& status, const QString& text)
{
    visitor.write("HTTP/1.1 " + status
                  + "\r\nContent-Type: text/plain; charset=utf-8\r\nCache-Control: no-store\r\n"
                    "Connection: close\r\n\r\n"
                  + text.toUtf8() + '\n');
    visitor.flush();
    visitor.close();
}

} // namespace

Result<QString> RedirectListener::listen(quint16 port)
{
    if (!m_server.listen(QHostAddress::LocalHost, port))
        return fail(
            ErrorCode::NetworkFailed,
            Tr::tr("There is nowhere for the browser to come back to: %1.").arg(m_server.errorString()));
    return QString("http://127.0.0.1:%1/callback").arg(m_server.serverPort());
}

Result<QUrlQuery> RedirectListener::awaitAnswer(const QString& state, Duration patience,
                                                const std::stop_token& stop)
{
    // Browsers open spare connections and leave them silent, so none is waited for.
    std::deque<std::unique_ptr<QTcpSocket>> visitors;
    for (const QDeadlineTimer deadline(patience); !deadline.hasExpired();) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, Tr::tr("Signing in was cancelled."));
        if (m_server.waitForNewConnection(kGlanceMilliseconds) && m_server.hasPendingConnections())
            visitors.emplace_back(m_server.nextPendingConnection())->setReadBufferSize(kMaxVisitBytes);
        for (const auto& visitor : visitors) {
            const auto query = queryOfVisit(*visitor);
            if (query && query->queryItemValue("state", QUrl::FullyDecoded) == state) {
                answerVisit(*visitor, "200 OK",
                            Tr::tr("You can close this page, and go back to Countersign."));
                return *query;
            }
            if (query)
                answerVisit(*visitor, "404 Not Found", Tr::tr("Countersign is waiting for another sign-in."));
        }
        std::erase_if(visitors, [](const auto& one) { return one->state() != QTcpSocket::ConnectedState; });
        if (visitors.size() > kMaxVisitors)
            visitors.pop_front();
    }
    return fail(ErrorCode::LimitTime, Tr::tr("Nobody signed in in time. Start again."));
}

} // namespace countersign
