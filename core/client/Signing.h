#pragma once

#include "client/Session.h"
#include "decision/Statement.h"

namespace countersign {

/// A statement by the session's person, for its executor, good from now for `validity`.
Statement draftStatement(const Session& session, Action action, const QString& tenant,
                         Duration validity = 2min);
Result<QByteArray> signStatement(const Session& session, const Statement& statement);

/// Signs a change to policies, people or tenants, and hands it in. The action's name is the request's.
Result<QJsonObject> submitChange(Session& session, Action action, const QString& tenant,
                                 const QByteArray& document, QJsonObject unsignedFields = {});

} // namespace countersign
