#include "base/Ids.h"
#include "base/Units.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/SecretSearch.h"

namespace countersign::handle {
namespace {

QJsonObject describeSecret(const SecretRecord& secret)
{
    return {{"id", secret.id()},
            {"name", secret.name},
            {"tenant", secret.tenant},
            {"set", formatTime(secret.created)}};
}

} // namespace

// The value travels beside the signed change and not in it, since what is signed is kept in the clear.
Reply setSecret(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::SetSecret));
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString name = change.json()["name"].toString();
    TRY(checkName(name, "a secret"));
    const QByteArray value = QByteArray::fromBase64(request.text("value").toLatin1());
    if (value.isEmpty() || value.size() > kMaxSecretBytes)
        return fail(
            ErrorCode::InputInvalid,
            QString("A secret cannot be empty, or larger than %1.").arg(describeSize(kMaxSecretBytes)));

    const SecretRecord secret
        = request.store().sealSecret(change.tenant(), name, value, request.store().now());
    change.commit(request.store(), "secret.set", {{"secret", name}}, [&](Store::Writer& writer) {
        writer.put(secret);
        for (const PolicyRecord& policy : request.store().currentPolicies(secret.tenant))
            writer.checkAgain(policy);
    });
    request.executor.runner.reviewRunning();
    request.executor.dispatcher.reviewUnsent();
    request.executor.checker.checkPending();
    QJsonObject answer = describeSecret(secret);
    answer["searched_for"] = value.size() >= kShortestSecretBytes;
    return answer;
}

Reply removeSecret(const Request& request)
{
    const SignedChange change = TRY(SignedChange::of(request, Action::RemoveSecret));
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString name = change.json()["name"].toString();
    for (const SecretRecord& secret : request.store().secrets(change.tenant())) {
        if (secret.name != name)
            continue;
        change.commit(request.store(), "secret.removed", {{"secret", name}},
                      [&](Store::Writer& writer) { writer.remove(secret); });
        request.executor.runner.reviewRunning();
        return describeSecret(secret);
    }
    return noSuch("secret", name);
}

Reply listSecrets(const Request& request)
{
    QJsonArray items;
    for (const QString& tenant : request.caller.tenants()) {
        if (!request.caller.holds(Role::Admin, tenant))
            continue;
        for (const SecretRecord& secret : request.store().secrets(tenant))
            items.append(describeSecret(secret));
    }
    return QJsonObject{{"items", items}};
}

} // namespace countersign::handle
