#include "policy/NetworkRule.h"

namespace countersign {

std::optional<PrivatePair> PrivatePair::parse(const QString& text)
{
    const auto url = Url::parse("http://" + text);
    if (!url || url->address().isEmpty() || text.contains('/')
        || !text.endsWith(':' + QString::number(url->port())))
        return std::nullopt;
    return PrivatePair{url->address(), url->port()};
}

QStringList NetworkRule::texts() const
{
    QStringList all;
    for (const auto* rules : {&allow, &queries})
        std::ranges::transform(*rules, std::back_inserter(all), &UrlRule::text);
    return all;
}

const UrlRule* NetworkRule::ruleFor(const QString& method, const Url& url) const
{
    for (const auto* rules : {&allow, &queries}) {
        const auto found
            = std::ranges::find_if(*rules, [&](const UrlRule& rule) { return rule.allows(method, url); });
        if (found != rules->end())
            return &*found;
    }
    return nullptr;
}

Result<> NetworkRule::check(const QString& method, const Url& url) const
{
    constexpr qsizetype kMaxNamed = 20;
    if (ruleFor(method, url))
        return {};
    const QStringList rules = texts();
    return fail(ErrorCode::NetworkRefused,
                QString("No rule in %1 allows this request. ")
                        .arg(method == "GET" || method == "HEAD" ? "network.allow" : "network.queries")
                    + (url.query() ? "It has a query, so its rule needs one too, such as ?*. " : "")
                    + (rules.isEmpty() ? "This task may use no address."
                                       : "This task may use: " + rules.mid(0, kMaxNamed).join(", ")
                                             + (rules.size() > kMaxNamed ? ", and others." : "")));
}

} // namespace countersign
