#include "operations/Pauses.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "client/Signing.h"

#include <QFile>
#include <QProcessEnvironment>

namespace countersign {

QString Scope::describe() const
{
    if (tenant.isEmpty())
        return Tr::tr("everything");
    return policy.isEmpty() ? Tr::tr("the tenant %1").arg(tenant)
                            : Tr::tr("the policy %1 (%2)").arg(policy, tenant);
}

Result<QJsonObject> pauseWork(Client& client, const Scope& scope, const QString& reason)
{
    return submitChange(client, Action::Pause, scope.tenant,
                        compactJson({{"policy", scope.policy}, {"reason", reason}}));
}

Result<QJsonObject> resumeWork(Client& client, const std::optional<Scope>& scope)
{
    const Scope given = scope.value_or(Scope());
    return submitChange(client, Action::Resume, given.tenant,
                        compactJson({{"policy", given.policy}, {"all", !scope}}));
}

QString describePauses(const QJsonValue& pauses)
{
    QStringList lines;
    for (const QJsonObject& pause : objectsOf(pauses))
        lines.append(Tr::tr("%1 has paused %2.%3")
                         .arg(pause["by"].toString(), Scope::ofPause(pause).describe(),
                              pause["reason"].toString().isEmpty()
                                  ? QString()
                                  : ' ' + Tr::tr("Reason: %1").arg(visible(pause["reason"].toString())))
                         .trimmed());
    return lines.join('\n');
}

Result<QJsonObject> previewHalt(Client& client, Halt halt, const Scope& scope)
{
    QJsonObject work
        = TRY(client.call("pause.preview", {{"tenant", scope.tenant}, {"policy", scope.policy}}));
    const auto count = [&](const char* field) { return work.value(field).toInteger(); };
    QStringList sentences;
    if (count("sessions") > 0)
        sentences
            << Tr::tr("This ends %1.").arg(counted(count("sessions"), "session"))
            << (work.value("disk_full").toBool()
                    ? Tr::tr("The executor's disk is full, so whatever a session has not submitted is lost.")
                    : describeTaskStop(true));
    if (count("scripts") > 0)
        sentences << Tr::tr("This ends %1.").arg(counted(count("scripts"), "script"))
                  << describeTaskStop(false);
    if (sentences.isEmpty())
        sentences << Tr::tr("No task is running.");
    if (halt == Halt::Pause && count("waiting") > 0)
        sentences << Tr::tr("Deliveries that are waiting, and will be cancelled: %1.").arg(count("waiting"));
    if (count("sending") > 0)
        sentences << (halt == Halt::Pause
                          ? Tr::tr("Deliveries under way, which are broken off and may become uncertain: %1.")
                          : Tr::tr("Deliveries under way, which finish first unless they have stalled: %1."))
                         .arg(count("sending"));
    work["sentence"] = sentences.join(' ');
    return work;
}

QString describeTaskStop(bool isSession)
{
    return isSession ? Tr::tr("A session's finished files in outputs/ go to review, and its variables and "
                              "other files are lost.")
                     : Tr::tr("A script's files are quarantined as incomplete.");
}

} // namespace countersign
