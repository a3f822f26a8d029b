#include "client/Signing.h"

#include "base/Ids.h"
#include "base/Tr.h"
#include "client/Touch.h"
#include "decision/Envelope.h"

namespace countersign {

Statement draftStatement(const Client& client, Action action, const QString& tenant, Duration validity)
{
    const Time now = systemTime();
    return Statement{.id = newId("dec"),
                     .action = action,
                     .executor = client.executorId(),
                     .tenant = tenant,
                     .signer = client.identity().person,
                     .issued = now,
                     .expires = now + validity};
}

namespace {

Result<Envelope> envelopeOf(const Client& client, const Statement& statement)
{
    const std::optional<SigningKey>& key = client.identity().key;
    if (!key)
        return fail(ErrorCode::RoleMissing,
                    Tr::tr("Only a person can sign a decision. An agent never decides."));
    return Envelope::sign(statement.serialize(), *key);
}

} // namespace

Result<QByteArray> signStatement(const Client& client, const Statement& statement)
{
    return envelopeOf(client, statement).map(&Envelope::serialize);
}

Result<QByteArray> signWithTouch(Client& client, const Statement& statement, std::optional<SecurityKey> key)
{
    Envelope envelope = TRY(envelopeOf(client, statement));
    if (!key)
        key = TRY(client.ask(GetProfile())).securityKey;
    if (!key)
        return fail(ErrorCode::ApprovalPresence,
                    Tr::tr("This needs a touch of a security key, and you have none enrolled."));
    const QByteArray signature = TRY(touch(
        client.home(), *key, Envelope::preAuthenticationEncoding(statement.serialize()), client.stopToken()));
    envelope.addTouch(*key, signature);
    return envelope.serialize();
}

Result<QString> signChange(Client& client, Action action, const QString& tenant, const QByteArray& document,
                           const std::optional<SecurityKey>& touched)
{
    Statement statement = draftStatement(client, action, tenant);
    statement.subjectName = nameOf(action);
    statement.subjectDigest = Digest::of(document);
    const auto own = needsTouchIfAble(action) ? TRY(client.ask(GetProfile())).securityKey : std::nullopt;
    const auto key = own ? own : touched;
    return QString::fromUtf8(
        TRY(key ? signWithTouch(client, statement, key) : signStatement(client, statement)));
}

} // namespace countersign
