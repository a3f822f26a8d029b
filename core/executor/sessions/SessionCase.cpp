#include "executor/sessions/SessionCase.h"

namespace countersign {
namespace {

Shares sharedWith(const Principal& requester, const Dossier& dossier)
{
    const Sight sight = sightOfArtifacts(requester, dossier);
    return isShared(Shares::Files, sight, dossier)    ? Shares::Files
           : isShared(Shares::Output, sight, dossier) ? Shares::Output
                                                      : Shares::Nothing;
}

} // namespace

Result<Dossier> findOwnSession(const Request& request)
{
    Dossier dossier = TRY(findTask(request.ledger(), request.caller, request.text("task")));
    if (!dossier.task.isSession() || dossier.task.requesterId != request.caller.id)
        return noSuch("session of yours", dossier.task.id);
    return dossier;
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

SessionCase::SessionCase(Executor& executor, LiveSession* session, Dossier dossier, Shares shares)
    : m_executor(&executor)
    , m_session(session)
    , m_dossier(std::move(dossier))
    , m_shares(shares)
{
}

Result<SessionCase> SessionCase::of(const Request& request, const QString& tool)
{
    Dossier dossier = TRY(findOwnSession(request));
    LiveSession* session = request.executor.sessions.find(dossier.task.id);
    if (!session || session->isClosing())
        return Failure(endOfSession(dossier.task.error));
    TRY(dossier.unpaused);
    if (request.ledger().now()
        >= dossier.task.expires) { // A cell's own clock stands still while the machine sleeps.
        const Error expired{ErrorCode::TaskExpired, "The task reached its expiry."};
        session->cell->post([expired](Cell&) { return Failure(expired); });
        return Failure(endOfSession(expired));
    }
    if (!tool.isEmpty()) {
        TRY(checkPermitted(dossier.contract.terms(), request.caller, tool));
        TRY(checkPermitted(dossier.current, request.caller, tool));
        if (dossier.current.execution.isolation > dossier.contract.terms().execution.isolation)
            return fail(ErrorCode::TaskNotPermitted,
                        "The policy now asks for stronger isolation than this session has. Start another.");
    }
    const Shares shares = sharedWith(request.caller, dossier);
    return SessionCase(request.executor, session, std::move(dossier), shares);
}

Result<> SessionCase::require(Shares wanted, const QString& act) const
{
    return checkShares(m_shares, wanted, act);
}

std::function<void(SessionCase::Sharing)> SessionCase::reply(const Respond& respond) const
{
    return [&executor = *m_executor, task = m_dossier.task.id, respond](Sharing sharing) {
        executor.sessions.onMainThread([&executor, task, respond, sharing = std::move(sharing)] {
            respond.withBody(guardStore([&] {
                const Dossier dossier = executor.ledger.dossier(task);
                return sharing(sharedWith(
                    referenced(executor.ledger.store().principal(dossier.task.requesterId)), dossier));
            }));
        });
    };
}

} // namespace countersign
