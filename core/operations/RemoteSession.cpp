#include "operations/RemoteSession.h"

#include "base/Limits.h"

#include <QDeadlineTimer>

namespace countersign {

RemoteSession::RemoteSession(Client& client, QString id)
    : m_client(&client)
    , m_id(std::move(id))
{
}

Result<RemoteSession> RemoteSession::open(Client& client, const QJsonObject& request)
{
    const QJsonObject opened = TRY(client.call("session.open", request));
    return RemoteSession(client, opened["task"].toString());
}

Result<JobNews> RemoteSession::run(const JobOrder& order, Duration patience, const Progress& progress) const
{
    return follow("session.run", order.toFrame(), patience, progress);
}

Result<JobNews> RemoteSession::await(qint64 job, Duration patience, const Progress& progress) const
{
    return follow("session.job", {{{"job", job}}}, patience, progress);
}

Result<JobNews> RemoteSession::follow(QString op, Frame request, Duration patience,
                                      const Progress& progress) const
{
    const QDeadlineTimer deadline(patience);
    JobNews whole;
    for (;;) {
        request.header["wait_ms"]
            = progress ? std::min<qint64>(deadline.remainingTime(), 500) : deadline.remainingTime();
        request.header["stream"] = bool(progress);
        JobNews latest = JobNews::fromFrame(TRY(ask(op, request.header, request.body)));
        latest.standardOutput.prepend(whole.standardOutput);
        latest.standardError.prepend(whole.standardError);
        whole = std::move(latest);
        if (whole.hasEnded() || deadline.hasExpired())
            return whole;
        if (progress)
            TRY(progress(whole));
        op = "session.job";
        request = {{{"job", whole.id},
                    {"stdout_from", whole.standardOutput.size()},
                    {"stderr_from", whole.standardError.size()}}};
    }
}

Result<> RemoteSession::interrupt(qint64 job) const
{
    return outcomeOf(ask("session.interrupt", {{"job", job}}));
}

Result<> RemoteSession::write(const QString& path, const QByteArray& content) const
{
    for (qint64 offset = 0; offset == 0 || offset < content.size(); offset += kChunkBytes)
        TRY(ask("session.file",
                {{"action", "write"}, {"path", path}, {"offset", offset}, {"size", content.size()}},
                content.mid(offset, kChunkBytes)));
    return {};
}

Result<Frame> RemoteSession::read(const QString& path, qint64 offset, qint64 length) const
{
    Frame whole;
    for (qint64 last = kChunkBytes; last == kChunkBytes && whole.body.size() < length;) {
        const Frame piece = TRY(ask(
            "session.file", {{"action", "read"}, {"path", path}, {"offset", offset + whole.body.size()}}));
        whole.header = piece.header;
        whole.body += piece.body;
        last = piece.body.size();
    }
    whole.body.truncate(length);
    return whole;
}

Result<QJsonObject> RemoteSession::list(const QString& path) const
{
    return TRY(ask("session.file", {{"action", "list"}, {"path", path}})).header;
}

Result<> RemoteSession::remove(const QString& path) const
{
    return outcomeOf(ask("session.file", {{"action", "remove"}, {"path", path}}));
}

Result<QString> RemoteSession::submit(const QString& path, const QString& supersedes) const
{
    return TRY(ask("session.submit", {{"path", path}, {"supersedes", supersedes}})).text("artifact");
}

Result<Frame> RemoteSession::browse(const QJsonObject& order) const
{
    return ask("session.browse", {{"order", order}});
}

Result<QJsonObject> RemoteSession::close() const
{
    TRY(ask("session.close", {}));
    return m_client->callUntil("task.get", {{"id", m_id}},
                               [](const QJsonObject& task) { return task["state"] != "running"; });
}

Result<Frame> RemoteSession::ask(const QString& op, QJsonObject arguments, const QByteArray& body) const
{
    arguments["task"] = m_id;
    return m_client->exchange(op, std::move(arguments), body);
}

} // namespace countersign
