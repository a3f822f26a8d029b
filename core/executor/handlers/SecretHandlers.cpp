#include "base/Ids.h"
#include "base/Units.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/SecretSearch.h"

namespace countersign::handle {
namespace {

SecretView describeSecret(const SecretRecord& secret)
{
    return {secret.id(), secret.name, secret.tenant, secret.created};
}

} // namespace

Result<SecretView> setSecret(const Request& request, const Signed<SetSecret>& change)
{
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString& name = change.name;
    TRY(checkName(name, "a secret"));
    const QByteArray& value = change.header.value;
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
    SecretView answer = describeSecret(secret);
    answer.searchedFor = value.size() >= kShortestSecretBytes;
    return answer;
}

Result<SecretView> removeSecret(const Request& request, const Signed<RemoveSecret>& change)
{
    TRY(requireRole(request.caller, Role::Admin, change.tenant()));
    const QString& name = change.name;
    const auto found = request.store().secret(change.tenant(), name);
    if (!found)
        return noSuch("secret", name);
    const SecretRecord& secret = *found;
    change.commit(request.store(), "secret.removed", {{"secret", name}},
                  [&](Store::Writer& writer) { writer.remove(secret); });
    request.executor.runner.reviewRunning();
    return describeSecret(secret);
}

Result<ListPage<SecretView>> listSecrets(const Request& request, const ListSecrets&)
{
    ListSecrets::Reply page;
    for (const QString& tenant : request.caller.tenants()) {
        if (!request.caller.holds(Role::Admin, tenant))
            continue;
        for (const SecretRecord& secret : request.store().secrets(tenant))
            page.items.push_back(describeSecret(secret));
    }
    return page;
}

} // namespace countersign::handle
