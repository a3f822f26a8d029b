#include "backup/RecoveryKey.h"
#include "executor/Restore.h"
#include "executor/access/Enrolment.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

bool isRecoveryKeySaved(const CachedStore& store)
{
    const auto key = recovery_key::fromFile(store.home().file(recovery_key::kFileInHome));
    return key && key->publicKey().fingerprint() == store.savedRecoveryKey();
}

Reply getRecoveryKey(const Request& request)
{
    const SigningKey key = TRY(recoveryKeyOf(request.store().home()));
    request.store().commit(
        {"recovery_key.given", {}, request.caller.name, {{"key", key.publicKey().fingerprint()}}});
    return QJsonObject{{"text", QString(recovery_key::toText(key))}};
}

Reply noteRecoveryKeySaved(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::SaveRecoveryKey));
    const QString fingerprint = TRY(recoveryKeyOf(request.store().home())).publicKey().fingerprint();
    if (change.json().value("fingerprint") != fingerprint)
        return fail(ErrorCode::Conflict, "The recovery key has been renewed meanwhile. Save it again.");
    change.commit(request.store(), "recovery_key.saved", {{"key", fingerprint}},
                  [&](Store::Writer& writer) { writer.setSavedRecoveryKey(fingerprint); });
    return QJsonObject{{"fingerprint", fingerprint}};
}

Reply renewRecoveryKey(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::RenewRecoveryKey));
    const SigningKey key = SigningKey::generate();
    change.commit(request.store(), "recovery_key.renewed", {{"key", key.publicKey().fingerprint()}},
                  [](Store::Writer& writer) { writer.setSavedRecoveryKey({}); });
    TRY(writePrivateFile(request.store().home().file(recovery_key::kFileInHome), recovery_key::toText(key)));
    return QJsonObject();
}

// For an operator whose own key went with the machine that the home was on.
Reply enrolByRecoveryKey(const Request& request)
{
    if (TRY(recovery_key::fromText(request.text("recovery_key"))).publicKey()
        != TRY(recoveryKeyOf(request.store().home())).publicKey())
        return fail(ErrorCode::LoginFailed, "That is not this home's recovery key.");
    const std::vector<Principal> named = request.store().activePrincipalsNamed(request.text("name"));
    if (named.empty() || !named.front().isOperator())
        return noSuch("operator", request.text("name"));
    const PublicKey key = TRY(PublicKey::fromPem(request.text("public_key_pem")));
    const KeyChange replaced = TRY(KeyChange::of(request.store(), named.front(), key));
    request.store().commit({"person.key_replaced", {}, {}, replaced.details()},
                           [&](Store::Writer& writer) { replaced.writeTo(writer); });
    replaced.logInOtherTenants(request.store(), {}, {});
    request.executor.dispatcher.reviewUnsent();
    return view::principal(replaced.person, replaced.person.tenants() << QString());
}

} // namespace countersign::handle
