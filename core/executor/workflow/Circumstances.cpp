#include "executor/workflow/Circumstances.h"

#include "base/Ids.h"
#include "executor/approval/Actions.h"
#include "executor/approval/Approval.h"

#include <ranges>

namespace countersign {
namespace {

Finding ofWholeFile(const QString& code, const QString& message)
{
    return {.code = code, .where = kWholeFile, .message = message};
}

/// No inspector makes a finding of these codes.
bool isOfCircumstances(const Finding& finding)
{
    return finding.code.startsWith("output.") || finding.code == "task.paused";
}

/// What is known against a file without looking inside it.
Findings circumstantialFindings(const ArtifactRecord& artifact, const TaskContext& context)
{
    const Policy& terms = context.contract.terms();
    const auto isDeclared
        = [&](const QString& name) { return terms.ruleForFile(name) && context.current.ruleForFile(name); };
    Findings findings;
    if (artifact.wasCutShort(context.task))
        findings.push_back(
            ofWholeFile("output.incomplete",
                        "The code that wrote it failed or was cut short, so it may be half written."));
    if (artifact.wasCutShort(context.task) && context.task.error
        && context.task.error->code == ErrorCode::TaskPaused)
        findings.push_back(ofWholeFile("task.paused", "Its task was ended by a pause."));
    if (artifact.wasInterrupted && artifact.isFinished)
        findings.push_back(
            {.code = "output.interrupted",
             .severity = Severity::Warning,
             .where = kWholeFile,
             .message = "It had been closed, but the call that wrote it failed or was cut short."});
    if (!isPlainFileName(artifact.name))
        findings.push_back(ofWholeFile(
            "output.undeclared", "No policy can take this name: it is over 200 bytes, is not UTF-8, or has a "
                                 "folder, a leading dot or an invisible character."));
    else if (!isDeclared(artifact.name))
        findings.push_back(
            ofWholeFile("output.undeclared", isDeclared(artifact.name.toLower())
                                                 ? "The policy declares this name only in lower case."
                                                 : "The policy declares no file of this name."));
    else if (artifact.report.isEmpty()
             && (terms.ruleForFile(artifact.name)->changes
                 || context.current.ruleForFile(artifact.name)->changes))
        findings.push_back(ofWholeFile("output.undeclared",
                                       "This name is a change set's, which only a person can propose."));
    else if (terms.ruleForFile(artifact.name)->isForCalls() && orEmpty(artifact.action).tool.isEmpty())
        findings.push_back(ofWholeFile(
            "output.undeclared", "This name is a tool call's, which is made only by calling the tool."));
    return findings;
}

} // namespace

Inspection withCircumstances(Inspection found, ArtifactRecord artifact, const TaskContext& context)
{
    Findings& findings = found.findings;
    std::erase_if(findings, isOfCircumstances);
    Findings known = circumstantialFindings(artifact, context);
    std::ranges::copy_if(artifact.inspection.findings, std::back_inserter(known),
                         [](const Finding& finding) { return finding.source == FindingSource::Original; });
    for (const Finding& finding : known | std::views::reverse) {
        if (std::ranges::find(findings, finding) == findings.end())
            findings.insert(findings.begin(), finding);
    }
    if (artifact.action) {
        artifact.inspection = found;
        std::ranges::copy(findingsOfRoute(artifact, effectsFor({artifact, context})),
                          std::back_inserter(findings));
    }
    return found;
}

} // namespace countersign
