#include "agents/mcp/Tool.h"
#include "base/Json.h"

namespace countersign::mcp {

namespace {

constexpr qsizetype kMaxReportedBytes = 4000;
constexpr qint64 kLargestJobId = qint64{1} << 40;

/// Some clients show a model nothing but the facts.
QJsonObject factsOfFigures(const QByteArrayList& figures)
{
    return {{"count", figures.size()},
            {"note", "They were drawn, and are PNG image blocks in this result's content. Reviewers see them "
                     "in the task's timeline. To hand one in, save it to a file."}};
}

ToolResult resultOf(const JobNews& news)
{
    const QString output = QString::fromUtf8(news.standardOutput);
    const QString errors = QString::fromUtf8(news.standardError);
    const QString& value = news.value;
    QStringList remarks = news.remarks();
    if (!news.hasEnded())
        remarks << QString("Job %1 is still %2. Use get_output to wait for it, or interrupt to stop it.")
                       .arg(news.id)
                       .arg(nameOf(news.state));

    ToolResult result{.facts = {{"job", news.id},
                                {"state", nameOf(news.state)},
                                {"stdout", output},
                                {"stderr", errors},
                                {"value", value},
                                {"remarks", toJsonArray(remarks)}},
                      .isError = news.state == JobState::Failed};
    if (news.hasEnded())
        result.facts["exit_code"] = news.exitCode;
    if (!news.figures.isEmpty())
        result.facts["figures"] = factsOfFigures(news.figures);
    result.addText(output).addText(value).addText(errors.isEmpty() ? errors : "Standard error:\n" + errors);
    for (const QByteArray& figure : news.figures)
        result.addImage(figure);
    result.addText(remarks.join('\n'));
    if (result.content.isEmpty())
        result.addText("It succeeded, and printed nothing.");
    return result;
}

/// Passes on what is newly printed. `cancelled` is told if the client gives up.
RemoteSession::Progress progressOf(const ToolCall& call, const std::function<void(qint64 job)>& cancelled)
{
    return [&call, cancelled, output = qsizetype{0},
            errors = qsizetype{0}](const JobNews& news) mutable -> Result<> {
        if (call.cancellation.stop_requested()) {
            cancelled(news.id);
            return fail(ErrorCode::Cancelled, "The client cancelled this.");
        }
        const QByteArray fresh = news.standardOutput.mid(std::exchange(output, news.standardOutput.size()))
                                 + news.standardError.mid(std::exchange(errors, news.standardError.size()));
        call.report(QString::fromUtf8(fresh.right(kMaxReportedBytes)));
        return {};
    };
}

Result<Duration> patienceOf(const ToolCall& call, Duration usual)
{
    return TRY(call.arguments.number("wait_seconds", 0, kLongestCall / 1s, usual / 1s)) * 1s;
}

} // namespace

Result<ToolResult> runCode(const ToolCall& call)
{
    const Arguments& given = call.arguments;
    const RemoteSession task = TRY(call.task());
    JobOrder order;
    order.code = TRY(given.text("code")).toUtf8();
    order.isBackground = TRY(given.flag("background"));
    order.isFresh = TRY(given.flag("reset"));
    const QString language
        = TRY(given.choice("language", allNames<Language>(), order.isBackground ? "shell" : "python"));
    order.language = fromName<Language>(language).value_or(Language::Python);
    const Duration patience = TRY(patienceOf(call, order.isBackground ? 0s : kLongestCall));
    return task.run(order, patience, progressOf(call, [&](qint64 job) { std::ignore = task.interrupt(job); }))
        .map(resultOf);
}

Result<ToolResult> getOutput(const ToolCall& call)
{
    const RemoteSession task = TRY(call.task());
    const qint64 job = TRY(call.arguments.number("job", 1, kLargestJobId));
    const Duration patience = TRY(patienceOf(call, kLongestCall));
    return task.await(job, patience, progressOf(call, [](qint64) {})).map(resultOf);
}

Result<ToolResult> interrupt(const ToolCall& call)
{
    const RemoteSession task = TRY(call.task());
    const qint64 job = TRY(call.arguments.number("job", 1, kLargestJobId));
    TRY(task.interrupt(job));
    ToolResult result = resultOf(TRY(task.await(job, kLongestCall)));
    result.isError = false; // The job failed, which is what was wanted of this call.
    return result;
}

} // namespace countersign::mcp
