#pragma once

#include "client/Client.h"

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
Result<QJsonObject> pauseWork(Client& client, const Scope& scope, const QString& reason);
/// With no scope, it lifts every pause that the caller may lift.
Result<QJsonObject> resumeWork(Client& client, const std::optional<Scope>& scope);

QString describePauses(const QJsonValue& pauses);

enum class Halt : std::uint8_t { Pause, Stop };

/// What it would end now, in a sentence. The answer also counts the `scripts`, `sessions`, and deliveries
/// that are `waiting` and `sending`.
Result<QJsonObject> previewHalt(Client& client, Halt halt, const Scope& scope = {});
/// What stopping one task does to its files.
QString describeTaskStop(bool isSession);

} // namespace countersign
