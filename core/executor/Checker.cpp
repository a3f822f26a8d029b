#include "executor/Checker.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "sandbox/InspectorCell.h"

#include <deque>

namespace countersign {
namespace {

constexpr int kConcurrentChecks = 4;

Finding ofWholeFile(const QString& code, const QString& message)
{
    return {.code = code, .where = "the whole file", .message = message};
}

/// What is known against a file without looking inside it.
Findings circumstantialFindings(const ArtifactRecord& artifact, const Dossier& dossier)
{
    const Policy& terms = dossier.contract.terms();
    Findings findings;
    if (dossier.task.state != TaskState::Succeeded)
        findings.push_back(ofWholeFile("output.incomplete",
                                       "The task failed or was cut short, so this may be half written."));
    if (!isPlainFileName(artifact.name))
        findings.push_back(ofWholeFile("output.undeclared",
                                       "No policy can take this name: it is over 200 bytes, or has a "
                                       "folder, a leading dot or an invisible character."));
    else if (!terms.ruleForFile(artifact.name) || !dossier.current.ruleForFile(artifact.name))
        findings.push_back(ofWholeFile("output.undeclared", "The policy declares no file of this name."));
    return findings;
}

ArtifactRule ruleUnder(const Policy& policy, const ArtifactRecord& artifact, const TaskRecord& task)
{
    const ArtifactRule* declared = policy.ruleForFile(artifact.name);
    QStringList given;
    for (const InputRecord& input : task.inputs)
        given.append(input.name);
    return policy.guarded(declared ? *declared : ArtifactRule(), given);
}

std::vector<ArtifactRule> rulesFor(const ArtifactRecord& artifact, const Dossier& dossier)
{
    std::vector<ArtifactRule> rules{ruleUnder(dossier.contract.terms(), artifact, dossier.task)};
    if (dossier.currentVersion.version != dossier.task.policyVersion)
        rules.push_back(ruleUnder(dossier.current, artifact, dossier.task));
    return rules;
}

Result<Inspection> inspectUnder(const std::vector<ArtifactRule>& rules, const Blobs& blobs,
                                const ArtifactRecord& artifact, const std::vector<InputRecord>& inputRecords,
                                const std::stop_token& stop)
{
    const File content = TRY(blobs.open(artifact.digest));
    std::deque<File> inputFiles;
    std::vector<CellFile> inputs;
    for (const InputRecord& input : inputRecords) {
        inputFiles.push_back(TRY(blobs.open(input.digest)));
        inputs.push_back({input.name, &inputFiles.back()});
        inputFiles.push_back(TRY(blobs.open(input.original)));
        inputs.push_back({InputGuard{input.name}.original(), &inputFiles.back()});
    }

    InspectorCell inspector = TRY(InspectorCell::start(stop));
    Inspection merged;
    for (const ArtifactRule& rule : rules) {
        Inspection latest = TRY(inspector.check({artifact.name, &content}, rule.content, inputs));
        rule.weigh(latest.findings);
        for (const Finding& earlier : merged.findings) {
            if (std::ranges::find(latest.findings, earlier) == latest.findings.end())
                latest.findings.push_back(earlier);
        }
        merged = std::move(latest);
    }
    return merged;
}

Inspection notInspected(const Error& error)
{
    const bool overLimit = nameOf(error.code).startsWith("limit.");
    return {.findings = {ofWholeFile(overLimit ? "uninspected.limit" : "uninspected.damaged",
                                     "The inspector did not finish. " + error.message)}};
}

} // namespace

Checker::Checker(Ledger& ledger)
    : m_ledger(ledger)
    , m_workers(kConcurrentChecks)
{
}

void Checker::checkPending()
{
    for (const ArtifactRecord& artifact : m_ledger.store().uncheckedArtifacts()) {
        if (!m_inHand.contains(artifact.id))
            start(artifact);
    }
}

void Checker::start(const ArtifactRecord& artifact)
{
    const Dossier dossier = m_ledger.dossier(artifact.task);
    m_inHand.insert(artifact.id);
    m_workers.run(
        [=, blobs = m_ledger.store().blobs()](const std::stop_token& stop) {
            return inspectUnder(rulesFor(artifact, dossier), blobs, artifact, dossier.task.inputs, stop);
        },
        [=, this](const Result<Inspection>& result) {
            m_inHand.remove(artifact.id);
            if (!result && result.error().code == ErrorCode::Cancelled)
                return; // The next executor takes it up.
            Inspection inspection = result ? *result : notInspected(result.error());
            const Findings known = circumstantialFindings(artifact, dossier);
            inspection.findings.insert(inspection.findings.begin(), known.begin(), known.end());
            finish(artifact.id, dossier.currentVersion.version, inspection);
        });
}

void Checker::finish(const QString& artifactId, qint64 policyVersion, const Inspection& inspection)
{
    ArtifactRecord artifact = referenced(m_ledger.store().artifact(artifactId));
    if (artifact.state != ArtifactState::Checking)
        return;
    if (m_ledger.dossier(artifact.task).currentVersion.version != policyVersion) {
        start(artifact);
        return;
    }

    artifact.inspection = inspection;
    artifact.checkedVersion = policyVersion;
    const bool isHeld = isBlocking(inspection.findings) && artifact.released != digestOf(inspection.findings);
    artifact.state = isHeld ? ArtifactState::Quarantined : ArtifactState::Candidate;
    QStringList codes;
    for (const QString& code : findingCodes()) {
        if (std::ranges::find(inspection.findings, code, &Finding::code) != inspection.findings.end())
            codes.append(code);
    }
    m_ledger.commit({"artifact.checked",
                     artifact.tenant,
                     {},
                     {{"artifact", artifact.id},
                      {"sha256", artifact.digest.hex()},
                      {"state", nameOf(artifact.state)},
                      {"findings", toJsonArray(codes)}}},
                    [&](Store::Writer& writer) { writer.put(artifact); });
}

} // namespace countersign
