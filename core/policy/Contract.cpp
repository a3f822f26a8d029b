#include "policy/Contract.h"

#include "base/Units.h"
#include "policy/UrlRule.h"

#include <algorithm>

namespace countersign {
namespace {

Result<> narrowNetwork(NetworkRule& network, const QStringList& urls)
{
    const QList<UrlRule> allow = std::exchange(network.allow, {});
    const QList<UrlRule> queries = std::exchange(network.queries, {});
    for (const QString& url : urls) {
        const QString text = url.startsWith("http") ? "GET " + url : url;
        const UrlRule wanted = TRY(UrlRule::parse(text));
        const auto coversIt = [&](const UrlRule& rule) { return rule.covers(wanted); };
        if (std::ranges::any_of(allow, coversIt))
            network.allow.push_back(wanted);
        else if (std::ranges::any_of(queries, coversIt))
            network.queries.push_back(wanted);
        else
            return fail(
                ErrorCode::TaskNotPermitted,
                QString("The policy does not allow %1. A request can only narrow its policy.").arg(text));
    }
    return {};
}

} // namespace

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
        TRY(narrowNetwork(policy.network, narrowing.urls));
    return Contract(std::move(policy));
}

} // namespace countersign
