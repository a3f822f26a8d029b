#include "executor/calls/PortalForms.h"

namespace countersign {
namespace {

/// The name under which the effect would take a file with this ending. Empty if it takes none.
QString nameOfFormFor(const EffectRule& effect, const Policy& terms, const QString& ending)
{
    if (effect.kind != DestinationKind::Web || effect.web.method != "POST"
        || !terms.execution.tools.contains("browser"))
        return {};
    for (const QString& taken : effect.artifacts) {
        const ArtifactRule* rule = terms.artifact(taken);
        if (QString name = QString(rule->file).replace('*', effect.name);
            name.endsWith(ending) && terms.ruleForFile(name) == rule)
            return name;
    }
    return {};
}

} // namespace

std::optional<PortalForm> PortalForm::of(const WebRequest& request, const Policy& terms)
{
    static const QMap<QString, QString> endings{{"application/x-www-form-urlencoded", ".form"},
                                                {"multipart/form-data", ".form"},
                                                {"application/json", ".json"}};
    const QString ending = endings.value(request.headers.mediaType());
    if (request.method != "POST" || ending.isEmpty())
        return std::nullopt;
    for (const EffectRule& effect : terms.effects) {
        const QString name = nameOfFormFor(effect, terms, ending);
        if (!name.isEmpty() && Url::parse(effect.to).map(&Url::text) == request.url.text())
            return PortalForm{effect.name, name};
    }
    return std::nullopt;
}

QStringList portalsOf(const Policy& terms)
{
    QStringList origins;
    for (const EffectRule& effect : terms.effects) {
        if (!nameOfFormFor(effect, terms, ".form").isEmpty()
            || !nameOfFormFor(effect, terms, ".json").isEmpty())
            origins << Url::parse(effect.to).map(&Url::origin).value_or(QString());
    }
    return origins;
}

} // namespace countersign
