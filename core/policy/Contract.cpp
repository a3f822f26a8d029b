#include "policy/Contract.h"

#include "base/Json.h"
#include "base/Units.h"
#include "policy/UrlRule.h"

#include <algorithm>

namespace countersign {
namespace {

bool anyCovers(const QStringList& rules, const UrlRule& wanted)
{
    return std::ranges::any_of(rules, [&](const QString& text) {
        const auto rule = UrlRule::parse(text);
        return rule && rule->covers(wanted);
    });
}

Result<NetworkRule> narrowNetwork(const NetworkRule& allowed, const QStringList& urls)
{
    NetworkRule narrowed;
    for (const QString& url : urls) {
        const QString text = url.startsWith("http") ? "GET " + url : url;
        const UrlRule wanted = TRY(UrlRule::parse(text));
        if (anyCovers(allowed.allow, wanted))
            narrowed.allow.append(text);
        else if (anyCovers(allowed.queries, wanted))
            narrowed.queries.append(text);
        else
            return fail(
                ErrorCode::TaskNotPermitted,
                QString("The policy does not allow %1. A request can only narrow its policy.").arg(text));
    }
    return narrowed;
}

} // namespace

QJsonObject Narrowing::toJson() const
{
    QJsonObject json{{"urls", toJsonArray(urls)}};
    if (expires)
        json["expires_ms"] = qint64{expires->count()};
    return json;
}

Narrowing Narrowing::fromJson(const QJsonObject& json)
{
    Narrowing narrowing{.urls = stringsOf(json["urls"])};
    if (json.contains("expires_ms"))
        narrowing.expires = Duration(json["expires_ms"].toInteger());
    return narrowing;
}

Contract::Contract(Policy terms)
    : m_terms(std::move(terms))
{
}

Result<Contract> Contract::narrow(Policy policy, const Narrowing& narrowing)
{
    if (narrowing.expires) {
        if (*narrowing.expires <= 0ms)
            return fail(ErrorCode::TaskExpired, "A task with no time to run has already expired.");
        if (*narrowing.expires > policy.expires)
            return fail(
                ErrorCode::TaskNotPermitted,
                QString("The policy lets a task live for %1 at most. A request can only narrow its policy.")
                    .arg(describeDuration(policy.expires)));
        policy.expires = *narrowing.expires;
    }
    if (!narrowing.urls.isEmpty())
        policy.network = TRY(narrowNetwork(policy.network, narrowing.urls));
    return Contract(std::move(policy));
}

} // namespace countersign
