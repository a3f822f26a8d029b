#include "base/Ids.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"
#include "platform/LocalSocket.h"

#include <unistd.h>

#include <csignal>

namespace countersign::handle {
namespace {

constexpr qsizetype kChallengeBytes = 32;

std::optional<Principal> provenPrincipal(const Request& request, const LoginContext& context)
{
    const QString name = request.text("person");
    const auto key = PublicKey::fromPem(request.text("public_key_pem"));
    if (!key
        || !key->verifies(context.loginMessage(name),
                          QByteArray::fromBase64(request.text("signature").toLatin1())))
        return std::nullopt;
    const auto found = request.store().principalWithCredential(name.isEmpty() ? credentialOfSecret(*key)
                                                                              : key->fingerprint());
    return found && found->isActive() && (name.isEmpty() || found->name == name) ? found : std::nullopt;
}

} // namespace

Reply hello(const Request& request)
{
    if (request.number("version") != kProtocolVersion)
        return fail(ErrorCode::Unreachable,
                    request.peer.isRemote()
                        ? "The executor is of another version: " COUNTERSIGN_VERSION
                          ". Install that one here."
                        : "The running executor is of another version. Run: countersign stop");
    request.peer.challenge = randomBytes(kChallengeBytes).toHex();
    return QJsonObject{{"executor", request.store().executorId()}, {"challenge", request.peer.challenge}};
}

Reply ping(const Request&)
{
    return QJsonObject();
}

Reply login(const Request& request)
{
    const auto principal = provenPrincipal(request, TRY(request.takeLoginContext()));
    if (!principal)
        return fail(
            ErrorCode::LoginFailed,
            request.text("person").isEmpty()
                ? QString("This token does not belong to any agent.")
                      + (request.executor.team ? "" : " If it is from a team, set COUNTERSIGN_EXECUTOR too.")
                : "Nobody of that name is enrolled with this key.");
    request.peer.principalId = principal->id;
    request.peer.credential = principal->credential;
    return view::principal(*principal, principal->tenants() << QString());
}

Reply subscribe(const Request& request)
{
    request.peer.isSubscribed = true;
    request.peer.isFollowing = request.caller.key && request.header["follow"].toBool();
    return view::principal(request.caller, request.caller.tenants() << QString());
}

Reply stop(const Request&)
{
    ::kill(::getpid(), SIGTERM);
    return QJsonObject{{"stopped", true}, {"pid", ::getpid()}};
}

Reply initialise(const Request& request)
{
    if (!request.store().tenants().empty())
        return fail(ErrorCode::Conflict,
                    "Countersign is already set up in " + request.store().home().path() + '.');
    const TenantRecord tenant{request.text("tenant"), {}};
    TRY(checkName(tenant.name, "a tenant"));
    TRY(checkName(request.text("name"), "a person"));
    const PublicKey key = TRY(PublicKey::fromPem(request.text("public_key_pem")));

    const Time now = request.store().now();
    Principal first{newId("person"), request.text("name"), key, key.fingerprint(), {}, now};
    for (const Role role : {Role::Analyst, Role::Security, Role::Admin, Role::Support})
        first.grants.push_back({tenant.name, role, now});
    first.grants.push_back({{}, Role::Operator, now});
    request.store().commit({"home.initialised", tenant.name, first.name, {{"key", first.credential}}},
                           [&](Store::Writer& writer) {
                               writer.put(tenant);
                               writer.put(first);
                           });
    return view::principal(first, {tenant.name, QString()});
}

Reply resetClock(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::ResetClock));
    CachedStore& store = request.store();
    const DecisionRecord record = change.decision.record(store.systemNow());
    store.commitAndResetClock(change.decision.event("clock.reset", {{"was", formatTime(store.now())}}),
                              [&](Store::Writer& writer) { writer.add(record); });
    return QJsonObject{{"now", formatTime(store.now())}};
}

} // namespace countersign::handle
