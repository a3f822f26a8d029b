#pragma once

#include "client/Client.h"
#include "decision/Statement.h"

namespace countersign {

/// A statement by the session's person, for its executor, good from now for `validity`.
Statement draftStatement(const Client& client, Action action, const QString& tenant,
                         Duration validity = 2min);
Result<QByteArray> signStatement(const Client& client, const Statement& statement);

/// Signs a change to policies, people or tenants, and hands it in. The action's name is the request's.
Result<QJsonObject> submitChange(Client& client, Action action, const QString& tenant,
                                 const QByteArray& document, QJsonObject unsignedFields = {});

} // namespace countersign
