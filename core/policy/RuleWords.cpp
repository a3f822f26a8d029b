#include "policy/RuleWords.h"

#include "policy/UrlRule.h"

#include <QRegularExpression>

namespace countersign {

QString describeUrlRule(const QString& rule)
{
    const auto parsed = UrlRule::parse(rule);
    if (!parsed)
        return rule;
    QString address = parsed->text().section(' ', 1);
    if (address.startsWith("https://")) // Only the unencrypted kind needs saying.
        address = address.section("://", 1);
    const bool takesAnyQuery = address.indexOf('?') == address.size() - 2 && address.endsWith("?*");
    address.chop(takesAnyQuery ? 2 : 0);

    const bool isFolder = address.endsWith("/*") && address.count('*') == 1 && !address.contains('?');
    QString words = isFolder                ? Tr::tr("Every page under %1").arg(address.chopped(1))
                    : address.contains('*') ? Tr::tr("Every page that matches %1").arg(address)
                                            : Tr::tr("Only the page %1").arg(address);
    if (takesAnyQuery)
        words = Tr::tr("%1, with any search terms").arg(words);
    return parsed->method() == "POST"   ? Tr::tr("%1 (sending a form)").arg(words)
           : parsed->method() == "HEAD" ? Tr::tr("%1 (headers only)").arg(words)
                                        : words;
}

Result<QStringList> urlRulesFor(const QString& pasted, const QString& method)
{
    static const QRegularExpression wholeRule(R"(\A[A-Z]+ +https?://)");
    const QString typed = pasted.trimmed();
    if (wholeRule.match(typed).hasMatch())
        return QStringList(TRY(UrlRule::parse(typed)).text());
    const QString address = (typed.contains("://") ? typed : "https://" + typed).section('#', 0, 0);
    if (address.contains('*'))
        return QStringList(TRY(UrlRule::parse(method + ' ' + address)).text());

    const Url url = TRY(Url::parse(address));
    const QString& path = url.path();
    const auto ruleFor = [&](const QString& pages) {
        return method + ' ' + url.origin() + pages + (url.query() ? "?*" : "");
    };
    QStringList rules{ruleFor(path), ruleFor(path.left(path.lastIndexOf('/') + 1) + '*'), ruleFor("/*")};
    if (path.endsWith('/') && !url.query() && method == "GET")
        rules.swapItemsAt(0, 1);
    rules.removeDuplicates();
    return rules;
}

QString placeNamedBy(const EffectRule& effect)
{
    return effect.path.isEmpty() ? effect.to : effect.path;
}

} // namespace countersign
