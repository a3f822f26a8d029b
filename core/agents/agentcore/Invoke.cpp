#include "agents/FileContent.h"
#include "agents/agentcore/Routes.h"
#include "agents/agentcore/Tools.h"
#include "base/Json.h"

namespace countersign::agentcore {
namespace {

struct Tool {
    Result<QJsonObject> (*use)(const ToolCall&) = nullptr;
    bool onlyReads = false;
};

const QMap<QString, Tool>& tools()
{
    static const QMap<QString, Tool> all{{"executeCode", {executeCode}},
                                         {"executeCommand", {executeCommand}},
                                         {"startCommandExecution", {startCommandExecution}},
                                         {"getTask", {getTask, true}},
                                         {"stopTask", {stopTask}},
                                         {"writeFiles", {writeFiles}},
                                         {"readFiles", {readFiles, true}},
                                         {"listFiles", {listFiles, true}},
                                         {"removeFiles", {removeFiles}}};
    return all;
}

Result<QJsonObject> useIn(const Call& call, const AgentSession& session, const Tool& tool,
                          const Arguments& arguments, const std::function<void()>& working)
{
    QuietSessions::Visit visit(call.service.quiet, session.task);
    if (!tool.onlyReads)
        visit.noteMayWrite();
    return tool.use({RemoteSession(call.client, session.taskId()), arguments, working,
                     [&](qint64 job) { visit.noteBackgroundJob(job); }, call.service.settings.sendsFigures});
}

/// A tool's own failure is a result, which an agent's model gets to read.
Result<QByteArray> resultFrameOf(const Result<QJsonObject>& result)
{
    if (!result && QList{ErrorCode::Usage, ErrorCode::Unreachable}.contains(result.error().code))
        return Failure(result.error());
    // It has only just ended. A moment later, it would not have been found open.
    if (!result
        && QList{ErrorCode::Conflict, ErrorCode::TaskExpired, ErrorCode::TaskPaused}.contains(
            result.error().code))
        return fail(ErrorCode::NotFound, result.error().message);
    QByteArray payload = compactJson(
        result ? *result : textResult(nameOf(result.error().code) + ": " + result.error().message, true));
    if (payload.size() > kMaxEventBytes)
        payload = compactJson(
            textResult("This was done, but its result is too large to send. Ask for less.", true));
    return eventFrame("result", payload);
}

} // namespace

QJsonObject textResult(const QString& text, bool isError)
{
    return {{"content", QJsonArray{textBlock(text)}}, {"isError", isError}};
}

Result<Response> invokeTool(const Call& call)
{
    const Tool tool = tools()[TRY(call.body.choice("name", tools().keys()))];
    const Arguments arguments = TRY(call.body.object("arguments"));
    QByteArray id = call.request.headers.value(kInterpreter.sessionHeader);
    const auto headers = [&] {
        return QMap<QByteArray, QByteArray>{{"Content-Type", kEventStreamType},
                                            {kInterpreter.sessionHeader, id}};
    };
    // A quick call's answer goes in one piece, and its faults have their own statuses.
    const auto working = [&, quick = QDeadlineTimer(1s)] {
        if (quick.hasExpired() && call.wire.owesSignOfLife())
            call.wire.stream(headers(), eventFrame("keepAlive", "{}"));
    };
    auto failures = IdempotencyCache::Failures::Forgotten;
    const auto work = [&]() -> Result<Response> {
        const AgentSession session
            = TRY(id.isEmpty() ? openSession(call, Arguments()) : findOpenSession(call, id));
        failures = IdempotencyCache::Failures::Remembered;
        id = session.id().toLatin1();
        const QByteArray frame = TRY(resultFrameOf(useIn(call, session, tool, arguments, working)));
        return Response{.headers = headers(), .body = frame};
    };
    if (tool.onlyReads && !id.isEmpty())
        return work();
    // A second try that named no session does not know the first one's, so it cannot send a head yet.
    return call.service.once.run(call.invocationId(), call.request, failures, work, [&] {
        if (!id.isEmpty())
            working();
    });
}

} // namespace countersign::agentcore
