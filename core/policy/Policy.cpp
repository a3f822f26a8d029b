#include "policy/Policy.h"

#include "base/Ids.h"
#include "findings/PlainNames.h"

#include <fnmatch.h>

#include <algorithm>

namespace countersign {
namespace {

template <class Rule>
const Rule* findRule(const QList<Rule>& rules, const QString& value, QString Rule::* field = &Rule::name)
{
    const auto found = std::ranges::find(rules, value, field);
    return found == rules.end() ? nullptr : &*found;
}

} // namespace

QStringList InputRule::columnNames() const
{
    QStringList names;
    for (const WantedColumn& column : columns)
        names.append(column.name);
    return names;
}

QStringList ArtifactRule::letThrough() const
{
    QStringList all;
    std::ranges::transform(tolerate, std::back_inserter(all), plainFinding);
    std::ranges::transform(exceptions, std::back_inserter(all), &FindingException::describe);
    return all;
}

void ArtifactRule::weigh(Findings& findings) const
{
    for (Finding& finding : findings) {
        // To block proof.field is to block a field that is in doubt, and not the mention of one that is not.
        if (finding.code == "proof.field" && finding.severity == Severity::Info)
            continue;
        if (block.contains(finding.code))
            finding.severity = Severity::Blocking;
        else if (tolerate.contains(finding.code))
            finding.severity = std::min(finding.severity, Severity::Warning);
    }
}

void ArtifactRule::weigh(Inspection& seen) const
{
    weigh(seen.findings);
    for (Finding& finding : seen.findings) {
        if (std::ranges::any_of(exceptions,
                                [&](const FindingException& each) { return each.covers(finding, seen); }))
            finding.severity = std::min(finding.severity, Severity::Warning);
    }
}

const InputRule* Policy::input(const QString& inputName) const
{
    return findRule(inputs, inputName);
}

const EffectRule* Policy::effect(const QString& effectName) const
{
    return findRule(effects, effectName);
}

const ArtifactRule* Policy::artifact(const QString& artifactName) const
{
    return findRule(artifacts, artifactName);
}

const ArtifactRule* Policy::ruleForFile(const QString& fileName) const
{
    if (!isPlainFileName(fileName))
        return nullptr;
    if (const ArtifactRule* exact = findRule(artifacts, fileName, &ArtifactRule::file))
        return exact;
    const auto glob = std::ranges::find_if(artifacts, [&](const ArtifactRule& rule) {
        return ::fnmatch(rule.file.toUtf8().constData(), fileName.toUtf8().constData(), 0) == 0;
    });
    return glob == artifacts.end() ? nullptr : &*glob;
}

ArtifactRule Policy::guarded(ArtifactRule rule, const QStringList& given) const
{
    for (const InputRule& table : inputs) {
        if (given.contains(table.name))
            rule.content.inputs.push_back(table.guard());
        if (given.contains(table.name) && !table.columns.empty())
            rule.content.guards.push_back(table.guard());
    }
    return rule;
}

bool Policy::mails(const QString& fileName) const
{
    const ArtifactRule* rule
        = fileName.endsWith(".eml", Qt::CaseInsensitive) ? ruleForFile(fileName) : nullptr;
    return rule && std::ranges::any_of(effects, [&](const EffectRule& each) {
               return each.kind == DestinationKind::Mail && each.artifacts.contains(rule->name);
           });
}

bool Policy::readsThroughConnectors() const
{
    return std::ranges::any_of(effects, [](const EffectRule& each) { return !each.tools.reads.isEmpty(); });
}

bool Policy::hasConfidentialColumns() const
{
    return std::ranges::any_of(inputs, [](const InputRule& rule) { return !rule.confidential.isEmpty(); });
}

} // namespace countersign
