#include "base/Ids.h"
#include "executor/Handlers.h"
#include "executor/Views.h"
#include "protocol/Socket.h"

#include <QCoreApplication>

namespace countersign::handle {
namespace {

constexpr qsizetype kChallengeBytes = 32;

std::optional<Principal> provenPerson(const Request& request, const QString& challenge)
{
    const QString name = request.text("person");
    const QByteArray message = loginMessage(request.store().executorId(), challenge, name);
    const QByteArray signature = QByteArray::fromBase64(request.text("signature").toLatin1());
    for (const Principal& person : request.store().activePrincipalsNamed(name)) {
        if (!challenge.isEmpty() && person.key && person.key->verifies(message, signature))
            return person;
    }
    return std::nullopt;
}

std::optional<Principal> provenAgent(const Request& request)
{
    const auto agent
        = request.store().principalWithCredential(Digest::of(request.text("token").toUtf8()).hex());
    return agent && !agent->key && agent->isActive() ? agent : std::nullopt;
}

bool isInitialised(const Store& store)
{
    return !store.tenants().empty();
}

} // namespace

Reply hello(const Request& request)
{
    if (request.number("version") != kProtocolVersion)
        return fail(ErrorCode::Unreachable,
                    "The running executor is of another version. End it, and try again.");
    request.peer.challenge = randomBytes(kChallengeBytes).toHex();
    return QJsonObject{{"executor", request.store().executorId()}, {"challenge", request.peer.challenge}};
}

Reply login(const Request& request)
{
    const QString challenge = std::exchange(request.peer, {}).challenge;
    const bool isAgent = request.header.contains("token");
    const auto principal = isAgent ? provenAgent(request) : provenPerson(request, challenge);
    if (!principal)
        return fail(ErrorCode::LoginFailed, isAgent ? "This token does not belong to any agent."
                                                    : "Nobody of that name is enrolled with this key.");
    request.peer.principalId = principal->id;
    request.peer.credential = principal->credential;
    return view::principal(*principal, principal->tenants() << QString());
}

Reply subscribe(const Request& request)
{
    request.peer.isSubscribed = true;
    return view::principal(request.caller, request.caller.tenants() << QString());
}

Reply status(const Request& request)
{
    return QJsonObject{{"pid", QCoreApplication::applicationPid()},
                       {"paused", !request.store().pauses().empty()},
                       {"clock_doubted", request.ledger().doubtsClock()},
                       {"initialised", isInitialised(request.store())},
                       {"executor", request.store().executorId()},
                       {"home", request.ledger().home().path()},
                       {"version", COUNTERSIGN_VERSION}};
}

Reply stop(const Request&)
{
    QMetaObject::invokeMethod(qApp, &QCoreApplication::quit, Qt::QueuedConnection);
    return QJsonObject{{"stopped", true}};
}

Reply initialise(const Request& request)
{
    if (isInitialised(request.store()))
        return fail(ErrorCode::Conflict,
                    "Countersign is already set up in " + request.ledger().home().path() + '.');
    const TenantRecord tenant{request.text("tenant"), {}};
    TRY(checkName(tenant.name, "a tenant"));
    TRY(checkName(request.text("name"), "a person"));
    const PublicKey key = TRY(PublicKey::fromPem(request.text("public_key_pem")));

    const Time now = request.ledger().now();
    Principal first{newId("person"), request.text("name"), key, key.fingerprint(), {}, now};
    for (const Role role : {Role::Analyst, Role::Security, Role::Admin, Role::Support})
        first.grants.push_back({tenant.name, role, now});
    first.grants.push_back({{}, Role::Operator, now});
    request.ledger().commit({"home.initialised", tenant.name, first.name, {{"key", first.credential}}},
                            [&](Store::Writer& writer) {
                                writer.put(tenant);
                                writer.put(first);
                            });
    return view::principal(first, {tenant.name, QString()});
}

Reply resetClock(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::ResetClock));
    Ledger& ledger = request.ledger();
    const DecisionRecord record = change.decision.record(ledger.systemNow());
    ledger.commitAndResetClock(change.decision.event("clock.reset", {{"was", formatTime(ledger.now())}}),
                               [&](Store::Writer& writer) { writer.add(record); });
    return QJsonObject{{"now", formatTime(ledger.now())}};
}

} // namespace countersign::handle
