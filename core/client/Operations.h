#pragma once

#include "client/Session.h"

namespace countersign {

/// With no policy, the whole tenant. With no tenant, everything.
struct Scope {
    QString tenant;
    QString policy;

    static Scope ofPause(const QJsonObject& pause)
    {
        return {pause["tenant"].toString(), pause["policy"].toString()};
    }
    /// "everything", "the tenant acme", "the policy prices (acme)".
    QString describe() const;
};

/// Both answers have the pauses that then hold, as `items`.
Result<QJsonObject> pauseWork(Session& session, const Scope& scope, const QString& reason);
/// With no scope, it lifts every pause that the caller may lift.
Result<QJsonObject> resumeWork(Session& session, const std::optional<Scope>& scope);

QString describePauses(const QJsonValue& pauses);

/// Both answers have a `sentence`.
Result<QJsonObject> backUpTo(Session& session, const QString& folder);
/// Stops the executor. If `session` is set, its person must be the operator.
Result<QJsonObject> restoreFrom(const Home& home, const QString& folder, const Session* session);

} // namespace countersign
