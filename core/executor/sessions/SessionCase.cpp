#include "executor/sessions/SessionCase.h"

#include "executor/rehearsal/Rehearsal.h"

namespace countersign {
namespace {

Shares sharedWith(const Principal& requester, const TaskContext& context)
{
    const Visibility visibility = visibilityOfArtifacts(requester, context);
    return isShared(Shares::Files, visibility, context)    ? Shares::Files
           : isShared(Shares::Output, visibility, context) ? Shares::Output
                                                           : Shares::Nothing;
}

} // namespace

Result<TaskContext> findOwnSession(const Request& request, const TaskId& task)
{
    TaskContext context = TRY(findTask(request.store(), request.caller, task));
    if (!context.task.isSession() || context.task.requesterId != request.caller.id)
        return noSuch("session of yours", context.task.id);
    return context;
}

Result<> checkShares(Shares shares, Shares wanted, const QString& act)
{
    if (shares >= wanted)
        return {};
    return fail(ErrorCode::TaskNotPermitted,
                QString("The policy has shares = \"%1\", and it takes \"%2\" to %3. %4To get a file out, "
                        "submit it for review.")
                    .arg(nameOf(shares), nameOf(wanted), act,
                         shares == Shares::Output ? "What code prints does come back. " : ""));
}

SessionCase::SessionCase(Executor& executor, LiveSession* session, TaskContext context, Shares shares)
    : m_executor(&executor)
    , m_session(session)
    , m_context(std::move(context))
    , m_shares(shares)
{
}

Result<SessionCase> SessionCase::of(const Request& request, const TaskId& task, const QString& tool)
{
    TaskContext context = TRY(findOwnSession(request, task));
    LiveSession* session = request.executor.sessions.find(context.task.id);
    if (!session || session->isClosing())
        return Failure(endOfSession(context.task.error));
    TRY(context.unpaused);
    if (request.store().now()
        >= context.task.expires) { // A cell's own clock stands still while the machine sleeps.
        const Error expired{ErrorCode::TaskExpired, "The task reached its expiry."};
        session->cell->post([expired](Cell&) { return Failure(expired); });
        return Failure(endOfSession(expired));
    }
    if (!tool.isEmpty()) {
        TRY(checkPermitted(context.contract.terms(), request.caller, tool));
        TRY(checkPermitted(context.current, request.caller, tool));
        TRY(checkMayGoUnrehearsed(context.task, context.contract.terms(), context.current, request.caller));
        if (context.current.execution.isolation > context.contract.terms().execution.isolation)
            return fail(ErrorCode::TaskNotPermitted,
                        "The policy now asks for stronger isolation than this session has. Start another.");
    }
    const Shares shares = sharedWith(request.caller, context);
    return SessionCase(request.executor, session, std::move(context), shares);
}

Result<> SessionCase::require(Shares wanted, const QString& act) const
{
    return checkShares(m_shares, wanted, act);
}

std::function<void(CallMirror::Call, qint64)> SessionCase::mirror() const
{
    if (!m_context.task.isRehearsal())
        return [](const CallMirror::Call&, qint64) {};
    return [&sessions = m_executor->sessions, real = m_context.task.realRun,
            unfinished = m_session->jobs.unfinished()](CallMirror::Call call, qint64 bytes) {
        if (LiveSession* session = sessions.find(real))
            session->mirror.add(unfinished, std::move(call), bytes);
    };
}

std::function<void(SessionCase::Sharing)> SessionCase::reply(const Responder& respond) const
{
    return [&executor = *m_executor, task = m_context.task.id, respond](Sharing sharing) {
        executor.sessions.onMainThread([&executor, task, respond, sharing = std::move(sharing)] {
            respond.send(guardStore([&] {
                const TaskContext context = executor.store.context(task);
                return sharing(
                    sharedWith(referenced(executor.store.principal(context.task.requesterId)), context));
            }));
        });
    };
}

} // namespace countersign
