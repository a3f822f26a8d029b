#include "executor/access/Allowances.h"

#include "address/Url.h"
#include "sandbox/Libraries.h"

namespace countersign {

namespace {

/// The rest of a web address may be its credential.
QString formOfEffect(const EffectRule& effect)
{
    if (effect.isDatabase())
        return "Records are changed in a database, from a change set that a person proposes.";
    if (effect.kind == DestinationKind::Mail)
        return "The file, an .eml, is sent as a mail. It must be from this sender, and only to these "
               "recipients.";
    if (effect.kind != DestinationKind::Web)
        return "The file is put in a folder under its own name, and replaces none. A task's files can go "
               "together, and keep their links to one another.";
    const auto address = Url::parse(effect.to);
    static const std::array bodies{
        "The file's bytes are the whole body of one %1 request to %2.",
        "The file, a JSON object, gives the fields of a form in one %1 request to %2.",
        "The file goes in a multipart form, in one %1 request to %2."};
    return QString(bodies.at(static_cast<size_t>(effect.web.body)))
        .arg(effect.web.method, address ? address->origin() : QString("a web service"));
}

QString describeCredential(const CredentialRule& use)
{
    return use.header.isEmpty()
               ? QString("The form field \"%1\" is filled in for you, in %2.").arg(use.field, use.rule.text())
               : QString("The header %1 is added for you, to %2.").arg(use.header, use.rule.text());
}

} // namespace

Allowances allowancesOf(const Policy& rules, const std::optional<CellImage>& image)
{
    const ExecutionRule& execution = rules.execution;
    Allowances allowed{execution.tools,    execution.shares, execution.isolation, execution.timeout / 1s,
                       rules.expires / 1s, execution.memory, execution.disk,      execution.processes};
    for (const ArtifactRule& rule : rules.artifacts) {
        QStringList effects;
        for (const EffectRule& effect : rules.effects) {
            if (effect.artifacts.contains(rule.name))
                effects << effect.name;
        }
        if (!rule.changes && !rule.isForCalls())
            allowed.artifacts.push_back(
                {rule.file, rule.content.type, rule.content.maxSize, rule.content.key, rule.content.columns,
                 effects, rule.content.schema.isEmpty() ? std::nullopt : std::optional(rule.content.schema)});
    }
    for (const EffectRule& effect : rules.effects) {
        if (effect.kind == DestinationKind::Mail)
            allowed.effects.push_back({effect.name, effect.purpose, formOfEffect(effect), effect.mail.sender,
                                       effect.mail.recipients});
        else if (!effect.isConnector())
            allowed.effects.push_back({effect.name, effect.purpose, formOfEffect(effect)});
    }
    std::ranges::transform(rules.network.credentials, std::back_inserter(allowed.credentials),
                           describeCredential);
    if (execution.tools.contains("code"))
        allowed.libraries = cellLibraries(image);
    return allowed;
}

} // namespace countersign
