#include "agents/FileContent.h"
#include "agents/agentcore/Tools.h"

namespace countersign::agentcore {
namespace {

QString joined(QStringList parts)
{
    for (QString& part : parts) {
        if (part.endsWith('\n'))
            part.chop(1);
    }
    parts.removeAll(QString());
    return parts.join('\n');
}

/// The hosted service has no field for a value or for remarks, so they follow the streams.
QJsonObject factsOf(const JobNews& news)
{
    QJsonObject facts{
        {"stdout", joined({QString::fromUtf8(news.standardOutput), news.value})},
        {"stderr", joined(QStringList(QString::fromUtf8(news.standardError)) + news.remarks())}};
    if (news.hasEnded()) {
        facts["exitCode"] = news.exitCode;
        facts["executionTime"] = news.seconds;
    }
    return facts;
}

QString noteOfFigures(qsizetype count)
{
    if (count == 0)
        return {};
    return QString(
               "[Figures drawn: %1. Reviewers see them in the task's timeline. To hand one in, save it in "
               "outputs/.]")
        .arg(count);
}

RemoteSession::Progress keepingAlive(const ToolCall& call)
{
    return [&call](const JobNews&) -> Result<> {
        call.working();
        return {};
    };
}

Result<QJsonObject> execute(const ToolCall& call, const JobOrder& order)
{
    const JobNews news = TRY(call.task.run(order, RemoteSession::kUntilItEnds, keepingAlive(call)));
    const QJsonObject facts = factsOf(news);
    const QString figures = call.sendsFigures ? QString() : noteOfFigures(news.figures.size());
    QJsonObject result = textResult(joined({facts["stdout"].toString(), facts["stderr"].toString(), figures}),
                                    news.state == JobState::Failed);
    if (call.sendsFigures) {
        QJsonArray content = result["content"].toArray();
        for (const QByteArray& figure : news.figures)
            content.append(imageBlock(figure));
        result["content"] = content;
    }
    result["structuredContent"] = facts;
    return result;
}

QString statusOf(const JobNews& news)
{
    if (!news.hasEnded())
        return "working";
    if (news.state == JobState::Succeeded)
        return "completed";
    return news.error && news.error->code == ErrorCode::Cancelled ? "canceled" : "failed";
}

QJsonObject taskResult(const JobNews& news, const QString& status)
{
    QJsonObject facts = factsOf(news);
    QJsonObject result
        = textResult(joined({QString("Task %1: %2.").arg(news.id).arg(status), facts["stdout"].toString(),
                             facts["stderr"].toString()}),
                     news.state == JobState::Failed && orEmpty(news.error).code != ErrorCode::Cancelled);
    facts["taskId"] = QString::number(news.id);
    facts["taskStatus"] = status;

    result["structuredContent"] = facts;
    return result;
}

Result<qint64> jobIn(const ToolCall& call)
{
    const qint64 job = TRY(call.arguments.text("taskId")).toLongLong();
    if (job < 1)
        return fail(ErrorCode::NotFound, "This is not a taskId that startCommandExecution gave.");
    return job;
}

} // namespace

Result<QJsonObject> executeCode(const ToolCall& call)
{
    const Arguments& given = call.arguments;
    const QString runtime = TRY(given.choice("runtime", {"python", "nodejs", "deno"}, "python"));
    const QString language = TRY(given.choice("language", {"python", "javascript", "typescript"},
                                              runtime == "python" ? "python" : "javascript"));
    if (language == "typescript" || runtime == "deno")
        return fail(ErrorCode::InputInvalid,
                    "There is no TypeScript or Deno here. Use python, or javascript on nodejs.");
    if (given.has("runtime") && (runtime == "python") != (language == "python"))
        return fail(ErrorCode::Usage, QString("The runtime %1 does not run %2.").arg(runtime, language));
    JobOrder order{.language = language == "python" ? Language::Python : Language::Javascript};
    order.code = TRY(given.text("code")).toUtf8();
    order.isFresh = TRY(given.flag("clearContext"));
    return execute(call, order);
}

Result<QJsonObject> executeCommand(const ToolCall& call)
{
    const QByteArray command = TRY(call.arguments.text("command")).toUtf8();
    return execute(call, {command, Language::Shell});
}

Result<QJsonObject> startCommandExecution(const ToolCall& call)
{
    const QByteArray command = TRY(call.arguments.text("command")).toUtf8();
    const JobNews news
        = TRY(call.task.run({.code = command, .language = Language::Shell, .isBackground = true}, 0s));
    call.leftRunning(news.id);
    return taskResult(news, news.hasEnded() ? statusOf(news) : "submitted");
}

Result<QJsonObject> getTask(const ToolCall& call)
{
    const JobNews news = TRY(call.task.await(TRY(jobIn(call)), 0s));
    return taskResult(news, statusOf(news));
}

Result<QJsonObject> stopTask(const ToolCall& call)
{
    const qint64 job = TRY(jobIn(call));
    TRY(call.task.interrupt(job));
    const JobNews news = TRY(call.task.await(job, RemoteSession::kUntilItEnds, keepingAlive(call)));
    return textResult(QString("Task %1: %2.").arg(job).arg(statusOf(news)));
}

} // namespace countersign::agentcore
