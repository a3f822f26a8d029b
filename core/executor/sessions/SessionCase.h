#pragma once

#include "executor/server/Request.h"

namespace countersign {

/// An open session, as its requester comes to use it. This is the enforcement point for `execution.shares`
/// in sessions: whatever a cell says reaches the requester only through `reply`.
class SessionCase {
public:
    /// What to answer, given how much the requester may have.
    using Sharing = std::function<Result<Frame>(Shares shares)>;

    /// With a tool, the contract and the policy as it now stands must both allow that.
    static Result<SessionCase> of(const Request& request, const TaskId& task, const QString& tool = {});

    /// For the request in hand only, since the session may end before the next.
    LiveSession& session() const { return *m_session; }
    const TaskContext& context() const { return m_context; }
    Shares shares() const { return m_shares; }
    /// `act` completes the refusal's sentence.
    Result<> require(Shares wanted, const QString& act) const;

    /// In a rehearsal, has the real run make a call too, once it has come as far as the rehearsal has now.
    /// `bytes` is what the call holds. The result may be used later, on the main thread.
    std::function<void(CallMirror::Call, qint64 bytes)> mirror() const;

    /// The result may be called on any thread, at any later time. It goes by the policy as it stands then.
    std::function<void(Sharing)> reply(const Responder& respond) const;

private:
    SessionCase(Executor& executor, LiveSession* session, TaskContext context, Shares shares);

    Executor* m_executor;
    LiveSession* m_session;
    TaskContext m_context;
    Shares m_shares;
};

/// A task of the caller's own that is or was a session.
Result<TaskContext> findOwnSession(const Request& request, const TaskId& task);
Result<> checkShares(Shares shares, Shares wanted, const QString& act);

} // namespace countersign
