#pragma once

#include "base/Json.h"
#include "client/Client.h"
#include "crypto/SecurityKey.h"
#include "decision/Statement.h"

namespace countersign {

/// A statement by the session's person, for its executor, good from now for `validity`.
Statement draftStatement(const Client& client, Action action, const QString& tenant,
                         Duration validity = 2min);
Result<QByteArray> signStatement(const Client& client, const Statement& statement);

/// The same, with a touch of a security key as a second signature. With none named, it is the person's own.
Result<QByteArray> signWithTouch(Client& client, const Statement& statement,
                                 std::optional<SecurityKey> key = {});

/// The envelope for a change to policies, people or tenants. It has a touch where that is needed, or of
/// `touched` if the person has no security key yet.
Result<QString> signChange(Client& client, Action action, const QString& tenant, const QByteArray& document,
                           const std::optional<SecurityKey>& touched = {});

/// Signs a change of core/api, and hands it in.
template <class Change>
Result<typename Change::Reply> submitChange(Client& client, const QString& tenant, const Change& change,
                                            typename HeaderOf<Change>::type header = {},
                                            const std::optional<SecurityKey>& touched = {})
{
    QByteArray document;
    if constexpr (codec::Described<Change>)
        document = compactJson(encodeObject(change));
    else
        document = change.toml;
    header.envelope = TRY(signChange(client, Change::kAction, tenant, document, touched));
    return client.exchange(nameOf(Change::kAction), encodeObject(header), document)
        .and_then(fromFrame<typename Change::Reply>);
}

} // namespace countersign
