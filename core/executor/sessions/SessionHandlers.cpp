#include "base/Json.h"
#include "executor/handlers/Handlers.h"
#include "executor/sessions/SessionCase.h"

namespace countersign::handle {
namespace {

constexpr qint64 kMaxLabelBytes = 2 * kKiB;
constexpr Duration kLongestWait = 1min;

QJsonObject describeSession(const TaskRecord& task)
{
    QJsonObject json{{"task", task.id},
                     {"policy", task.policy},
                     {"state", nameOf(task.state)},
                     {"label", task.label},
                     {"created", formatTime(task.created)},
                     {"expires", formatTime(task.expires)}};
    if (task.state != TaskState::Running)
        json["ended"] = formatTime(task.ended);
    return json;
}

/// The request says how much of each stream its sender has already.
Result<> tellOfJob(const Request& request, const SessionCase& subject, qint64 job, const Respond& respond)
{
    const qint64 hasOutput = std::clamp<qint64>(request.number("stdout_from"), 0, kMaxFrameBytes);
    const qint64 hasErrors = std::clamp<qint64>(request.number("stderr_from"), 0, kMaxFrameBytes);
    const bool streams = request.header["stream"].toBool() && subject.shares() >= Shares::Output;
    return subject.session().jobs.await(
        {job, std::clamp(Duration(request.number("wait_ms")), 0ms, kLongestWait),
         streams ? std::optional(hasOutput + hasErrors) : std::nullopt,
         [=, reply = subject.reply(respond)](JobNews news) {
             news.standardOutput = news.standardOutput.mid(hasOutput);
             news.standardError = news.standardError.mid(hasErrors);
             if (!news.hasEnded())
                 news.figures.clear();
             reply([news](Shares shares) {
                 return (shares >= Shares::Output ? news : news.withheld()).toFrame();
             });
         }});
}

} // namespace

Reply prepareSessions(const Request& request)
{
    const Policy policy = request.store().parsed(TRY(requestedPolicy(request)));
    TRY(checkRequester(policy, request.caller));
    request.executor.sessions.prepare(policy.execution);
    return QJsonObject();
}

Result<> openSession(const Request& request, const Respond& respond)
{
    Uploads uploads = std::exchange(request.peer.uploads, {});
    const QJsonObject paths = request.header["paths"].toObject();
    for (auto path = paths.begin(); path != paths.end(); ++path)
        uploads[path.key()] = {path->toString(), nullptr};
    const QJsonObject label = request.header["label"].toObject();
    if (compactJson(label).size() > kMaxLabelBytes)
        return fail(ErrorCode::Usage, "A session's label is too long.");
    const PolicyRecord policy = TRY(requestedPolicy(request));
    return request.executor.runner.start(
        {.requester = request.caller,
         .policy = policy,
         .narrowing = Narrowing::fromJson(request.header["narrowing"].toObject()),
         .kind = TaskKind::Session,
         .uploads = uploads,
         .parameters = request.header["params"].toObject(),
         .label = label,
         .tool = request.header["tool"].toString("code")},
        {[&store = request.store(), respond](const Result<QString>& task) {
             respond(guardStore([&] {
                 return task.map(
                     [&](const QString& id) { return describeSession(referenced(store.task(id))); });
             }));
         },
         respond.isAwaited});
}

Reply getSession(const Request& request)
{
    return describeSession(TRY(findOwnSession(request)).task);
}

Reply listSessions(const Request& request)
{
    return listPage(
        request,
        [&](const Cursor& after, qint64 count) {
            return request.store().sessionsOf(request.caller, request.header["open"].toBool(), after, count);
        },
        [&](const TaskRecord& task) { return Reply(describeSession(task)); });
}

Reply closeSession(const Request& request)
{
    const TaskContext context = TRY(findOwnSession(request));
    if (LiveSession* session = request.executor.sessions.find(context.task.id))
        session->close();
    return describeSession(context.task);
}

Result<> runJob(const Request& request, const Respond& respond)
{
    const SessionCase subject = TRY(SessionCase::of(request, "code"));
    const qint64 job = TRY(subject.session().jobs.add(TRY(JobOrder::fromFrame(request))));
    return tellOfJob(request, subject, job, respond);
}

Result<> awaitJob(const Request& request, const Respond& respond)
{
    return tellOfJob(request, TRY(SessionCase::of(request)), request.number("job"), respond);
}

Reply interruptJob(const Request& request)
{
    TRY(TRY(SessionCase::of(request)).session().jobs.interrupt(request.number("job")));
    return QJsonObject();
}

} // namespace countersign::handle
