#include "Format.h"
#include "Terminal.h"
#include "base/Json.h"
#include "client/Signing.h"
#include "operations/Administration.h"

namespace countersign::cli {
namespace {

constexpr Option kSecretArgument{"NAME", Option::Required, "The name that policies know it by"};

Result<Outcome> runSecretSet(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    const QJsonObject secret = TRY(setSecret(client, tenant, call.value("NAME"), readSecret("Its value: ")));
    return Outcome{
        secret, QString("Stored %1. It cannot be read back.").arg(call.value("NAME"))
                    + (secret["searched_for"].toBool() ? "" : " It is too short to be looked for in files.")};
}

Result<Outcome> runSecretRemove(const Invocation& call)
{
    Client client = TRY(call.logIn());
    const QString tenant = TRY(call.tenant(client));
    const QJsonObject secret = TRY(
        submitChange(client, Action::RemoveSecret, tenant, compactJson({{"name", call.value("NAME")}})));
    return Outcome{secret, QString("Removed %1.").arg(call.value("NAME"))};
}

Result<Outcome> runSecretList(const Invocation& call)
{
    return listOutcome(TRY(TRY(call.logIn()).list("secret.list")), {"name", "tenant", "set"},
                       "There are no secrets.");
}

} // namespace

Commands secretCommands()
{
    return {
        {"secret", "Passwords and tokens, which no file may carry out"},
        {"secret set", "Store one, read from standard input", {kSecretArgument, kTenantOption}, runSecretSet},
        {"secret list", "List their names", {}, runSecretList},
        {"secret remove", "Forget one", {kSecretArgument, kTenantOption}, runSecretRemove}};
}

} // namespace countersign::cli
