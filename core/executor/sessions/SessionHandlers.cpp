#include "base/Json.h"
#include "executor/handlers/Handlers.h"
#include "executor/sessions/SessionCase.h"

namespace countersign::handle {
namespace {

constexpr qint64 kMaxLabelBytes = 2 * kKiB;
constexpr Duration kLongestWait = 1min;

SessionView describeSession(const TaskRecord& task)
{
    return {task.id,
            task.policy,
            task.state,
            task.label,
            task.created,
            task.expires,
            task.state == TaskState::Running ? std::nullopt : std::optional(task.ended),
            task.error,
            task.isRehearsal()};
}

SessionView describeOpened(const TaskContext& context)
{
    SessionView opened = describeSession(context.task);
    for (const InputRecord& input : context.task.inputs) {
        GivenInput& given
            = opened.inputs.emplace_back(GivenInput{"inputs/" + input.fileName, input.isMadeUp});
        const InputRule* rule = context.contract.terms().input(input.name);
        for (size_t column = 0; rule && column < std::min(input.kinds.size(), rule->columns.size());
             ++column) {
            const QString& name = rule->columns[column].name;
            given.columns.push_back({name, input.kinds[column], rule->confidential.contains(name)});
        }
    }
    return opened;
}

Result<> tellOfJob(const JobWait& asked, const SessionCase& subject, qint64 job, const Responder& respond)
{
    const qint64 hasOutput = std::clamp<qint64>(asked.outputFrom, 0, kMaxFrameBytes);
    const qint64 hasErrors = std::clamp<qint64>(asked.errorsFrom, 0, kMaxFrameBytes);
    const bool streams = asked.stream && subject.shares() >= Shares::Output;
    return subject.session().jobs.await(
        {job, std::clamp(asked.patience, 0ms, kLongestWait),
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

Result<Nothing> prepareSessions(const Request& request, const PrepareSessions& asked)
{
    const Policy policy = request.store().parsed(TRY(policyOf(request, asked)));
    TRY(checkRequester(policy, request.caller));
    request.executor.sessions.prepare(policy, TRY(request.store().siteFor(policy.execution)));
    return Nothing();
}

Result<> openSession(const Request& request, const OpenSession& asked, const Respond<SessionView>& respond)
{
    Uploads uploads = std::exchange(request.peer.uploads, {});
    for (const auto& [input, path] : asked.paths.asKeyValueRange())
        uploads[input] = {path, nullptr};
    if (compactJson(asked.label).size() > kMaxLabelBytes)
        return fail(ErrorCode::Usage, "A session's label is too long.");
    const PolicyRecord policy = TRY(policyOf(request, asked));
    return request.executor.runner.start(
        {.requester = request.caller,
         .policy = policy,
         .narrowing = asked.narrowing,
         .kind = TaskKind::Session,
         .uploads = uploads,
         .parameters = asked.params,
         .label = asked.label,
         .tool = asked.tool,
         .title = asked.title,
         .carried = asked.carried},
        {[&store = request.store(), respond](const Result<QString>& task) {
             respond(guardStore([&] {
                 return task.map([&](const QString& id) { return describeOpened(store.context(id)); });
             }));
         },
         respond.isAwaited});
}

Result<SessionView> getSession(const Request& request, const GetSession& asked)
{
    return describeSession(TRY(findOwnSession(request, asked.task)).task);
}

Result<ListPage<SessionView>> listSessions(const Request& request, const ListSessions& asked)
{
    return listPage<SessionView>(
        request.store().sessionsOf(request.caller, asked.open, orEmpty(asked.after), kRecordsPerPage),
        describeSession);
}

Result<SessionView> closeSession(const Request& request, const CloseSession& asked)
{
    const TaskContext context = TRY(findOwnSession(request, asked.task));
    if (LiveSession* session = request.executor.sessions.find(context.task.id)) {
        if (LiveSession* real = request.executor.sessions.find(context.task.realRun))
            real->mirror.addClosing(session->jobs.unfinished());
        session->close();
    }
    return describeSession(context.task);
}

Result<> runJob(const Request& request, const RunJob& asked, const Respond<JobNews>& respond)
{
    const SessionCase subject = TRY(SessionCase::of(request, asked.task, "code"));
    const JobOrder order{request.body, asked.language, asked.background, asked.fresh};
    TRY(order.check());
    const auto mirror = subject.mirror();
    const qint64 job = TRY(subject.session().jobs.add(order));
    mirror(
        [order](LiveSession& real, const CallMirror::Done& done) {
            std::ignore = real.jobs.add(order);
            done();
        },
        order.code.size());
    return tellOfJob(asked, subject, job, respond);
}

Result<> awaitJob(const Request& request, const AwaitJob& asked, const Respond<JobNews>& respond)
{
    return tellOfJob(asked, TRY(SessionCase::of(request, asked.task)), asked.job, respond);
}

Result<Nothing> interruptJob(const Request& request, const InterruptJob& asked)
{
    const SessionCase subject = TRY(SessionCase::of(request, asked.task));
    const auto mirror = subject.mirror();
    TRY(subject.session().jobs.interrupt(asked.job));
    mirror(
        [job = asked.job](LiveSession& real, const CallMirror::Done& done) {
            std::ignore = real.jobs.interrupt(job);
            done();
        },
        0);
    return Nothing();
}

} // namespace countersign::handle
