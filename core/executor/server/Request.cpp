#include "executor/server/Request.h"

#include "decision/Envelope.h"
#include "executor/server/RequestTable.h"

namespace countersign {

Principal Peer::principalIn(const CachedStore& store) const
{
    const auto principal = store.principal(principalId);
    return principal && principal->credential == credential ? *principal : Principal();
}

QStringList Request::tenantsInView() const
{
    if (!caller.isOperator())
        return caller.tenants();
    QStringList all{QString()};
    for (const TenantRecord& tenant : store().tenants())
        all.append(tenant.name);
    return all;
}

Result<LoginContext> Request::takeLoginContext() const
{
    if (peer.challenge.isEmpty() || !peer.principalId.isEmpty())
        return fail(ErrorCode::LoginFailed, "A connection has one attempt to log in.");
    return LoginContext{store().executorId(), std::exchange(peer.challenge, {}), peer.channel};
}

std::function<void(const Request::Step&)> Request::resumption(const Responder& respond) const
{
    // The connection may not last, so this has a copy of who was on it.
    return
        [&executor = executor, op = op, frame = Frame{header, body}, respond,
         was = Peer{.origin = peer.origin, .principalId = peer.principalId, .credential = peer.credential}](
            const Step& step) {
            Peer standIn = was;
            serveRequest(executor, standIn, op, frame, respond, step);
        };
}

Result<SignedChange> SignedChange::of(const Request& request, Action action, const QString& envelope)
{
    const CachedStore& store = request.store();
    const Decision decision = TRY(Decision::verify(store, envelope.toUtf8(), {action}));
    if (decision.signer().id != request.caller.id)
        return fail(ErrorCode::ApprovalSignature, "A change must be handed in by the person who signed it.");
    if (decision.statement().subjectDigest != Digest::of(request.body))
        return fail(ErrorCode::ApprovalPayload, "What was signed is not the change that was sent.");
    TRY(decision.checkUnspent(store));
    if (needsTouchIfAble(action) && decision.signer().securityKey)
        TRY(decision.checkTouched());
    TRY(checkInDate(decision.statement(), action == Action::ResetClock ? store.systemNow() : store.now()));
    return SignedChange{decision, request.body};
}

DecisionRecord SignedChange::record(Time now) const
{
    DecisionRecord spent = decision.record(now);
    spent.document = QString::fromUtf8(document);
    return spent;
}

void SignedChange::commit(CachedStore& store, const QString& event, const QJsonObject& details,
                          const Store::Change& change) const
{
    const DecisionRecord spent = record(store.now());
    store.commit(decision.event(event, details), [&](Store::Writer& writer) {
        change(writer);
        writer.add(spent);
    });
}

} // namespace countersign
