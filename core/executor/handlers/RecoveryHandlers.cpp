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

Result<RecoveryKeyText> getRecoveryKey(const Request& request, const GetRecoveryKey&)
{
    const SigningKey key = TRY(recoveryKeyOf(request.store().home()));
    request.store().commit(
        {"recovery_key.given", {}, request.caller.name, {{"key", key.publicKey().fingerprint()}}});
    return RecoveryKeyText{recovery_key::toText(key)};
}

Result<Nothing> noteRecoveryKeySaved(const Request& request, const Signed<NoteRecoveryKeySaved>& change)
{
    const QString fingerprint = TRY(recoveryKeyOf(request.store().home())).publicKey().fingerprint();
    if (change.fingerprint != fingerprint)
        return fail(ErrorCode::Conflict, "The recovery key has been renewed meanwhile. Save it again.");
    change.commit(request.store(), "recovery_key.saved", {{"key", fingerprint}},
                  [&](Store::Writer& writer) { writer.setSavedRecoveryKey(fingerprint); });
    return Nothing();
}

Result<Nothing> renewRecoveryKey(const Request& request, const Signed<RenewRecoveryKey>& change)
{
    const SigningKey key = SigningKey::generate();
    change.commit(request.store(), "recovery_key.renewed", {{"key", key.publicKey().fingerprint()}},
                  [](Store::Writer& writer) { writer.setSavedRecoveryKey({}); });
    TRY(writePrivateFile(request.store().home().file(recovery_key::kFileInHome), recovery_key::toText(key)));
    return Nothing();
}

Result<PrincipalView> enrolByRecoveryKey(const Request& request, const EnrolByRecoveryKey& asked)
{
    if (TRY(recovery_key::fromText(asked.recoveryKey)).publicKey()
        != TRY(recoveryKeyOf(request.store().home())).publicKey())
        return fail(ErrorCode::LoginFailed, "That is not this home's recovery key.");
    const std::vector<Principal> named = request.store().activePrincipalsNamed(asked.name);
    if (named.empty() || !named.front().isOperator())
        return noSuch("operator", asked.name);
    const PublicKey key = TRY(PublicKey::fromPem(asked.publicKeyPem));
    KeyChange replaced = TRY(KeyChange::of(request.store(), named.front(), key));
    replaced.person.securityKey.reset(); // Or one who had lost both could change nothing.
    const Event event{"person.key_replaced", {}, {}, replaced.details()};
    request.store().commit(event, [&](Store::Writer& writer) { replaced.writeTo(writer); });
    logInOtherTenants(request.store(), replaced.person, event);
    request.executor.dispatcher.reviewUnsent();
    return view::self(replaced.person);
}

} // namespace countersign::handle
