#include "operations/Requests.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "policy/Policy.h"
#include "policy/PolicyText.h"

namespace countersign {
namespace {

Result<bool> isGrantedBy(const Policy& policy, const AskView& request)
{
    if (request.exception) {
        const FindingException& wanted = *request.exception;
        const ArtifactRule* rule = policy.artifact(request.exception->artifact);
        return rule && std::ranges::count(rule->exceptions, wanted) > 0;
    }
    const UrlRule wanted = TRY(UrlRule::parse(request.address));
    const auto covers = [&](const UrlRule& rule) { return rule.covers(wanted); };
    return std::ranges::any_of(policy.network.allow, covers)
           || std::ranges::any_of(policy.network.queries, covers);
}

} // namespace

Result<Granting> granting(const AskView& request, const QString& policyText)
{
    if (request.exception)
        return Granting{TRY(withException(policyText, *request.exception)),
                        "artifacts." + request.exception->artifact + ".exceptions"};
    const QStringList path{"network", request.address.startsWith("POST ") ? "queries" : "allow"};
    const std::optional<PolicyText> text = PolicyText::of(policyText);
    if (!text)
        return fail(ErrorCode::PolicyInvalid, Tr::tr("The policy is not TOML."));
    const QJsonValue rules = text->value(path);
    QStringList wider = (rules.isString() ? QStringList(rules.toString()) : stringsOf(rules))
                        << request.address;
    wider.removeDuplicates();
    return Granting{TRY(text->with(path, toJsonArray(wider))).text(), path.join('.')};
}

Result<> closeIfGranted(Client& client, const AskView& request, const QString& text, qint64 version)
{
    const Policy policy = TRY(Policy::parse(text));
    if (request.policy != policy.name || !TRY(isGrantedBy(policy, request)))
        return {};
    // A local address takes an entry of its own, which no request is given unasked.
    if (const Trial trial
        = request.exception ? Trial{true} : TRY(client.ask(TryAddress{request.address}, text.toUtf8()));
        !trial.allowed)
        return fail(ErrorCode::NetworkRefused, trial.sentence);
    TRY(client.ask(CloseAsk{request.id, Tr::tr("Version %1 of the policy allows it.").arg(version)}));
    return {};
}

} // namespace countersign
