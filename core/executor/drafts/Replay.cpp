#include "executor/drafts/Replay.h"

#include "base/Units.h"
#include "executor/workflow/ArtifactCheck.h"
#include "executor/workflow/Inputs.h"
#include "findings/PlainNames.h"
#include "gateway/Addresses.h"

#include <algorithm>
#include <ranges>

namespace countersign {

namespace {

/// Why the task would not have started or run to its end, each reason in a sentence.
QStringList obstaclesUnder(const Policy& policy, const Replay& replay)
{
    const TaskRecord& task = replay.task;
    const bool isProposal = std::ranges::any_of(
        replay.artifacts, [](const ArtifactRecord& each) { return !each.report.isEmpty(); });
    QStringList found;
    if (!isProposal && !policy.requesters.contains(task.requester))
        found << QString("%1 is not a requester").arg(task.requester);
    if (task.isSubmission())
        return found;
    if (!policy.execution.tools.contains("code")
        && (!task.isSession() || std::ranges::any_of(replay.steps, &StepRecord::staysInside)))
        found << "no code can run";
    const auto isBrowsing
        = [](const StepRecord& step) { return step.kind == StepKind::Call && step.action != "values"; };
    if (!policy.execution.tools.contains("browser") && std::ranges::any_of(replay.steps, isBrowsing))
        found << "it cannot use the browser";
    const Duration longest
        = task.isSession() ? policy.expires : Duration(policy.execution.timeout * (policy.retries + 1));
    if (task.ended - task.created > std::min(longest, policy.expires))
        found << "it runs out of time";
    Uploads given;
    for (const InputRecord& input :
         task.inputs | std::views::take(task.inputs.size() - 1)) { // The last is its parameters.
        given[input.name] = {};
        const InputRule* rule = policy.input(input.name);
        const InputRule* then = replay.current.input(input.name);
        if (!rule)
            found << QString("there is no input %1").arg(input.name);
        else if (!rule->source.isEmpty() && then && then->source.isEmpty())
            found << QString("it cannot supply %1, which has a source").arg(input.name);
        else if (replay.blobs.open(input.original).map(&File::size).value_or(0) > rule->maxSize)
            found << QString("%1 is too large").arg(input.name);
    }
    if (!checkInputsComplete(policy, given))
        found << "it lacks an input that the checks need";
    return found;
}

/// The rule that lets a step's request through, or nothing.
QString ruleAllowing(const StepRecord& step, const NetworkRule& network)
{
    const auto url = Url::parse(step.target);
    const UrlRule* rule = url ? network.ruleFor(step.action, *url) : nullptr;
    if (!rule || step.size > network.maxDownload
        || (!url->address().isEmpty() && !pinAddresses(*url, {network}, {}, {})))
        return {};
    return rule->text();
}

QStringList differencesInRequests(const Replay& replay)
{
    QMap<QString, qint64> refused;
    QMap<QString, qint64> allowed;
    for (const StepRecord& step : replay.steps) {
        if (!step.isSource())
            continue;
        const QString now = ruleAllowing(step, replay.current.network);
        const QString then = ruleAllowing(step, replay.draft.network);
        if (now.isEmpty() != then.isEmpty())
            ++(then.isEmpty() ? refused[now] : allowed[then]);
    }
    QStringList found;
    for (const auto [rule, count] : refused.asKeyValueRange())
        found << QString("%1 would be refused, now allowed by %2").arg(counted(count, "request"), rule);
    for (const auto [rule, count] : allowed.asKeyValueRange())
        found << QString("%1 now refused would be allowed, by %2").arg(counted(count, "request"), rule);
    return found;
}

ContentRule withoutValueRules(const ContentRule& rule)
{
    ContentRule shape{rule.type, rule.maxSize};
    for (const ColumnRule& column : rule.columns)
        shape.columns.push_back({column.name});
    return shape;
}

/// One that the executor added, and that reading the file again would not bring back.
bool isCircumstantial(const Finding& finding)
{
    return finding.code == "output.incomplete" || finding.source != FindingSource::Content;
}

struct Treatment {
    bool isDeclared = false;
    ArtifactRule rule;
    QStringList places;

    bool checksAs(const Treatment& other) const
    {
        return isDeclared == other.isDeclared && areCheckedAlike(rule, other.rule);
    }
};

Treatment treatmentUnder(const Policy& policy, const ArtifactRecord& artifact, const TaskRecord& task)
{
    Treatment treatment{policy.ruleForFile(artifact.name) != nullptr, ruleUnder(policy, artifact, task)};
    for (const EffectRule& effect : policy.effects) {
        if (effect.artifacts.contains(treatment.rule.name))
            treatment.places << effect.to;
    }
    return treatment;
}

Result<QStringList> causesUnder(const Treatment& treatment, const ArtifactRecord& artifact,
                                const Replay& replay, const std::stop_token& stop)
{
    if (!treatment.isDeclared)
        return QStringList{"output.undeclared"};
    if (artifact.state == ArtifactState::Deleted)
        return fail(ErrorCode::NotFound, "Its content has been erased.");
    ArtifactCheck checking{artifact,    {treatment.rule}, replay.task.inputs, {},
                           replay.home, replay.blobs,     replay.steps};
    if (!replay.seesContent)
        checking.rules.front().content = withoutValueRules(treatment.rule.content);
    if (replay.task.erased != Erased::Nothing)
        checking.dropInputs();
    Findings findings = TRY(checking.run(stop, [](const Progress&) {})).findings;
    std::ranges::copy_if(artifact.inspection.findings, std::back_inserter(findings), isCircumstantial);
    QStringList causes = blockingCodesOf(findings);
    causes.sort();
    return causes;
}

QStringList differencesInFile(const ArtifactRecord& artifact, const Replay& replay,
                              const std::stop_token& stop)
{
    const Treatment now = treatmentUnder(replay.current, artifact, replay.task);
    const Treatment then = treatmentUnder(replay.draft, artifact, replay.task);
    const QString name = now.isDeclared ? now.rule.file : then.isDeclared ? then.rule.file : artifact.id;
    QStringList found;
    if (now.places != then.places && then.isDeclared)
        found << (then.places.isEmpty()
                      ? QString("%1 could be sent nowhere.").arg(name)
                      : QString("%1 could be sent to %2").arg(name, then.places.join(" and ")));
    if (now.checksAs(then))
        return found;
    const auto before = causesUnder(now, artifact, replay, stop);
    const auto after = causesUnder(then, artifact, replay, stop);
    if (!after)
        found << QString("%1 would be checked differently, but could not be tried: %2.")
                     .arg(name, after.error().code == ErrorCode::NotFound ? "its content is erased"
                                                                          : nameOf(after.error().code));
    else if (!replay.seesContent && (after->isEmpty() || (before && *before == *after)))
        found << QString("%1 would be checked differently. Only one of its reviewers can try its values.")
                     .arg(name);
    else if (!before || *before != *after)
        found << (after->isEmpty()
                      ? QString("%1 would pass its checks.").arg(name)
                      : QString("%1 would be quarantined, for: %2.").arg(name, plainFindings(*after)));
    else if (replay.task.erased != Erased::Nothing && !replay.task.inputs.empty())
        found
            << QString("%1 fares the same, but could not be held to its inputs, which are erased.").arg(name);
    return found;
}

} // namespace

QStringList Replay::differences(const std::stop_token& stop) const
{
    QStringList found;
    const QStringList now = obstaclesUnder(current, *this);
    const QStringList then = obstaclesUnder(draft, *this);
    for (const QString& obstacle : then) {
        if (!now.contains(obstacle))
            found << QString("It would be stopped: %1.").arg(obstacle);
    }
    for (const QString& obstacle : now) {
        if (!then.contains(obstacle))
            found << QString("It would no longer be true that %1.").arg(obstacle);
    }
    found += differencesInRequests(*this);
    for (const ArtifactRecord& artifact : artifacts)
        found += differencesInFile(artifact, *this, stop);
    found.removeDuplicates();
    return found;
}

} // namespace countersign
