#include "policy/Warnings.h"

#include "base/Text.h"
#include "base/Units.h"
#include "findings/MediaTypes.h"
#include "findings/PlainNames.h"
#include "policy/FileKinds.h"

#include <QRegularExpression>

#include <fnmatch.h>

#include <algorithm>
#include <ranges>

namespace countersign {

namespace {

using PolicyWarnings = std::vector<PolicyWarning>;

/// Each rule is held against every earlier one, so a very long list is only begun.
constexpr size_t kMostRulesCompared = 200;

/// Whether every file that `later` names goes to `earlier` instead. It is false wherever that is in doubt.
bool takesEveryFileOf(const QString& earlier, const QString& later)
{
    static const QRegularExpression finerThanStar(R"([?\[\\])");
    return earlier == later
           || (later.contains('*') && !later.contains(finerThanStar) && !earlier.contains(finerThanStar)
               && ::fnmatch(earlier.toUtf8().constData(), later.toUtf8().constData(), 0) == 0);
}

void warnOfKind(const ArtifactRule& rule, PolicyWarnings& warnings)
{
    const QString key = "artifacts." + rule.name;
    const QString& type = rule.content.type;
    const FileKind* named = fileKindOfName(rule.file);
    if (!type.isEmpty() && plainType(type) == type)
        warnings.push_back(
            {key + ".type", Tr::tr("No file is of the type %1, so every %2 will be quarantined. "
                                   "The nearest type is %3.")
                                .arg(type, rule.file, nearest(type, usualTypes()))});
    else if (!type.isEmpty() && named && !named->passesAs(type))
        warnings.push_back(
            {key + ".type", Tr::tr("The name %1 says “%2”, but the kind is “%3”, so every such "
                                   "file will be quarantined.")
                                .arg(rule.file, plainType(named->type), plainType(type))});
    const FileKind* kind = type.isEmpty() ? named : fileKindOfType(type);
    static const QRegularExpression ending(R"(\.[A-Za-z]+\z)");
    if (kind && !named && rule.file.contains(ending))
        warnings.push_back(
            {key + ".file", Tr::tr("The name %1 does not end in .%2, as one of the kind “%3” does.")
                                .arg(rule.file, kind->extensions.front(), plainType(type))});
    if (rule.file != rule.file.trimmed())
        warnings.push_back(
            {key + ".file", Tr::tr("The name “%1” begins or ends with a space.").arg(rule.file)});
    if (kind && kind->shape == FileKind::Shape::Drawn && !rule.content.columns.empty())
        warnings.push_back({key + ".columns", Tr::tr("%1 must have columns, but it is not a table, so every "
                                                     "such file will be quarantined.")
                                                  .arg(rule.file)});
}

bool hasSomewhereToGo(const ArtifactRule& rule, const Policy& policy)
{
    const auto takesIt = [&](const EffectRule& effect) { return effect.artifacts.contains(rule.name); };
    const auto isMadeFromIt
        = [&](const ArtifactRule& other) { return other.changes && other.changes->report == rule.name; };
    return policy.execution.shares == Shares::Files || std::ranges::any_of(policy.effects, takesIt)
           || std::ranges::any_of(policy.artifacts, isMadeFromIt);
}

void warnOfFiles(const Policy& policy, PolicyWarnings& warnings)
{
    QStringList shadowed;
    for (const ArtifactRule& rule : policy.artifacts | std::views::take(kMostRulesCompared)) {
        if (rule.isForCalls())
            continue;
        const QString key = "artifacts." + rule.name + ".file";
        const ArtifactRule& first = *std::ranges::find_if(policy.artifacts, [&](const ArtifactRule& each) {
            return takesEveryFileOf(each.file, rule.file);
        });
        warnOfKind(rule, warnings);
        if (&first != &rule && !rule.changes) {
            shadowed << rule.name;
            warnings.push_back({key, Tr::tr("“%1” never applies, since “%2” comes first and takes every %3.")
                                         .arg(rule.name, first.name, rule.file)});
        } else if (!hasSomewhereToGo(rule, policy)) {
            warnings.push_back(
                {key, Tr::tr("No destination takes %1, so it can never be sent.").arg(rule.file)});
        }
    }
    for (const EffectRule& effect : policy.effects) {
        const auto mayBeMail = [&](const QString& name) {
            const FileKind* kind = fileKindOfName(policy.artifact(name)->file);
            return !kind || kind->type == kMail;
        };
        if (effect.kind == DestinationKind::Mail && std::ranges::none_of(effect.artifacts, mayBeMail))
            warnings.push_back(
                {effect.key() + ".artifacts",
                 Tr::tr("Nothing can be sent to “%1”, since mail is an .eml file. Other files go "
                        "as its attachments.")
                     .arg(effect.name)});
        else if (std::ranges::all_of(effect.artifacts,
                                     [&](const QString& name) { return shadowed.contains(name); }))
            warnings.push_back(
                {"effects." + effect.name + ".artifacts",
                 Tr::tr("Nothing can be sent to “%1”, since it takes no file that this policy accepts.")
                     .arg(effect.name)});
    }
}

void warnOfAddresses(const QString& key, const QList<UrlRule>& rules, PolicyWarnings& warnings)
{
    for (const UrlRule& rule : rules | std::views::take(kMostRulesCompared)) {
        const auto first = std::ranges::find_if(
            rules, [&](const UrlRule& each) { return &each == &rule || each.covers(rule); });
        if (&*first != &rule)
            warnings.push_back({key, Tr::tr("%1 adds nothing, since %2 allows all of that already.")
                                         .arg(rule.text(), first->text())});
    }
}

bool holdsIn(const Roster& roster, const QString& name, Role role)
{
    return std::ranges::count(roster.value(name), role) > 0;
}

bool isAmongReviewers(const Policy& policy, const QString& name)
{
    return policy.reviewers.isEmpty() || policy.reviewers.contains(name);
}

void warnOfStrangers(const Policy& policy, const Roster& roster, const QString& key, const QStringList& names,
                     PolicyWarnings& warnings)
{
    for (const QString& name : names) {
        if (!roster.contains(name))
            warnings.push_back({key, Tr::tr("%1 has no person or agent \"%2\".").arg(policy.tenant, name)});
    }
}

void warnOfApprovers(const Policy& policy, const EffectRule& effect, const Roster& roster,
                     PolicyWarnings& warnings)
{
    if (effect.isConnector() && effect.tools.writes.isEmpty())
        return;
    const QString key = effect.key();
    warnOfStrangers(policy, roster, key + ".approvers", effect.approvers, warnings);
    QStringList able;
    for (const QString& name : effect.approvers.isEmpty() ? roster.keys() : effect.approvers) {
        const bool isAnalyst = holdsIn(roster, name, Role::Analyst);
        if (isAnalyst && isAmongReviewers(policy, name))
            able << name;
        else if (!effect.approvers.isEmpty() && roster.contains(name))
            warnings.push_back(
                {key + ".approvers", (isAnalyst ? Tr::tr("%1 cannot approve, not being one of the reviewers.")
                                                : Tr::tr("%1 cannot approve, not being an analyst."))
                                         .arg(name)});
    }
    const bool onlyApproversAsk
        = !policy.requesters.isEmpty()
          && std::ranges::all_of(policy.requesters, [&](const QString& name) { return able.contains(name); });
    const QString needs = Tr::tr("“%1” needs %2").arg(effect.name, counted(effect.approvals, "approval"));
    if (able.isEmpty())
        warnings.push_back({key + ".approvals", Tr::tr("%1, but nobody can approve it.").arg(needs)});
    else if (able.size() < effect.approvals)
        warnings.push_back(
            {key + ".approvals", Tr::tr("%1, but only %2 can approve it.").arg(needs, able.join(", "))});
    else if (able.size() == effect.approvals && onlyApproversAsk && !effect.requesterMayApprove)
        warnings.push_back(
            {key + ".requester_may_approve",
             Tr::tr("%1 from someone other than the requester, and too few others can approve.").arg(needs)});
}

void warnOfPeople(const Policy& policy, const Roster& roster, PolicyWarnings& warnings)
{
    warnOfStrangers(policy, roster, "identity.requesters", policy.requesters, warnings);
    warnOfStrangers(policy, roster, "identity.reviewers", policy.reviewers, warnings);
    for (const QString& name : policy.reviewers) {
        if (roster.contains(name) && !holdsIn(roster, name, Role::Analyst)
            && !holdsIn(roster, name, Role::Security))
            warnings.push_back(
                {"identity.reviewers",
                 Tr::tr("%1 cannot review, being neither an analyst nor security staff.").arg(name)});
    }
    for (const EffectRule& effect : policy.effects)
        warnOfApprovers(policy, effect, roster, warnings);
}

} // namespace

std::vector<PolicyWarning> warningsOf(const Policy& policy, const std::optional<Roster>& roster)
{
    PolicyWarnings warnings;
    warnOfFiles(policy, warnings);
    warnOfAddresses("network.allow", policy.network.allow, warnings);
    warnOfAddresses("network.queries", policy.network.queries, warnings);
    if (!policy.network.credentials.empty() && !policy.network.isOpen())
        warnings.push_back(
            {"identity.credentials", Tr::tr("No secret will ever be added, since no address is allowed.")});
    if (policy.requesters.isEmpty())
        warnings.push_back(
            {"identity.requesters", Tr::tr("Nobody can use it, since it names no requester.")});
    if (policy.execution.tools.isEmpty() && !policy.inputs.empty())
        warnings.push_back(
            {"execution.tools", Tr::tr("It is given data, but no code may run to read that.")});
    if (roster)
        warnOfPeople(policy, *roster, warnings);
    return warnings;
}

QStringList sentencesOf(const std::vector<PolicyWarning>& warnings)
{
    QStringList sentences;
    std::ranges::transform(warnings, std::back_inserter(sentences), &PolicyWarning::sentence);
    sentences.removeDuplicates();
    return sentences;
}

} // namespace countersign
