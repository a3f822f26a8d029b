#include "client/Signing.h"

#include "base/Ids.h"
#include "base/Tr.h"
#include "decision/Envelope.h"

namespace countersign {

Statement draftStatement(const Session& session, Action action, const QString& tenant, Duration validity)
{
    const Time now = systemTime();
    return Statement{.id = newId("dec"),
                     .action = action,
                     .executor = session.executorId(),
                     .tenant = tenant,
                     .signer = session.identity().person,
                     .issued = now,
                     .expires = now + validity};
}

Result<QByteArray> signStatement(const Session& session, const Statement& statement)
{
    const std::optional<SigningKey>& key = session.identity().key;
    if (!key)
        return fail(ErrorCode::RoleMissing,
                    Tr::tr("Only a person can sign a decision. An agent never decides."));
    return Envelope::sign(statement.serialize(), *key).serialize();
}

Result<QJsonObject> submitChange(Session& session, Action action, const QString& tenant,
                                 const QByteArray& document, QJsonObject unsignedFields)
{
    Statement statement = draftStatement(session, action, tenant);
    statement.subjectName = nameOf(action);
    statement.subjectDigest = Digest::of(document);
    const QByteArray envelope = TRY(signStatement(session, statement));
    unsignedFields["envelope"] = QString::fromUtf8(envelope);
    return session.call(nameOf(action), unsignedFields, document);
}

} // namespace countersign
