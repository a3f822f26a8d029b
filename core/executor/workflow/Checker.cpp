#include "executor/workflow/Checker.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "executor/approval/Actions.h"
#include "executor/approval/Approval.h"
#include "executor/workflow/ArtifactCheck.h"

#include <ranges>

namespace countersign {
namespace {

constexpr int kConcurrentChecks = 4;

Finding ofWholeFile(const QString& code, const QString& message)
{
    return {.code = code, .where = kWholeFile, .message = message};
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

std::vector<ArtifactRule> rulesFor(const ArtifactRecord& artifact, const TaskContext& context)
{
    std::vector<ArtifactRule> rules{ruleUnder(context.contract.terms(), artifact, context.task)};
    if (context.currentVersion.version != context.task.policyVersion)
        rules.push_back(ruleUnder(context.current, artifact, context.task));
    return rules;
}

bool holdsItAnew(const Inspection& found, const Inspection& earlier)
{
    return std::ranges::any_of(found.findings, [&](const Finding& finding) {
        return finding.severity == Severity::Blocking && std::ranges::count(earlier.findings, finding) == 0;
    });
}

Result<QByteArrayList> secretsOf(const Store& store, const QString& tenant)
{
    QByteArrayList values;
    for (const SecretRecord& secret : store.secrets(tenant))
        values.append(TRY(store.openSecret(secret)));
    return values;
}

} // namespace

Checker::Checker(CachedStore& store)
    : m_store(store)
    , m_workers(kConcurrentChecks, Workers::Manner::Yielding)
{
    m_progressed.setSingleShot(true);
    m_progressed.setInterval(400ms);
}

void Checker::onProgress(const QObject* owner, const std::function<void(const QString&)>& tell)
{
    m_progressed.callOnTimeout(owner, [this, tell] {
        for (const auto& running : std::as_const(m_inHand))
            tell(running->tenant);
    });
}

void Checker::checkPending()
{
    for (const TenantRecord& tenant : m_store.tenants())
        takeMoreOf(tenant.name);
}

void Checker::stop()
{
    m_isStopping = true;
    m_workers.stop();
}

/// A few at a time, since a new policy can send a whole queue back to be checked.
void Checker::takeMoreOf(const QString& tenant)
{
    for (const ArtifactRecord& artifact : m_store.uncheckedArtifacts(tenant, kConcurrentChecks + 1)) {
        if (!m_isStopping && !m_inHand.contains(artifact.id))
            start(artifact);
    }
}

Result<ArtifactCheck> Checker::checkOf(const ArtifactRecord& artifact) const
{
    const TaskContext context = m_store.context(artifact.task);
    const QByteArrayList secrets = TRY(secretsOf(m_store, artifact.tenant));
    return ArtifactCheck{artifact,
                         rulesFor(artifact, context),
                         context.task.inputs,
                         secrets,
                         m_store.home(),
                         m_store.blobs(),
                         {},
                         m_store.siteOf(context.task, context.contract.terms())};
}

void Checker::start(const ArtifactRecord& artifact)
{
    const TaskContext context = m_store.context(artifact.task);
    const Result<ArtifactCheck> checking = checkOf(artifact);
    // A file that has been delivered outlives its inputs, and may yet be searched for a newer secret.
    const bool onlyAdds
        = context.task.erased != Erased::Nothing && artifact.checkedVersion == context.currentVersion.version;
    const auto running = m_inHand[artifact.id] = std::make_shared<Running>();
    running->tenant = artifact.tenant;
    m_workers.run(
        artifact.tenant,
        [=, timer = &m_progressed, readSteps = m_store.stepReader(artifact.task)](
            const std::stop_token& shutdown) -> Result<Inspection> {
            const std::stop_callback forward(shutdown, [&] { running->cancellation.request_stop(); });
            const auto tell = [&](const Progress& progress) {
                const std::scoped_lock lock(running->mutex);
                running->progress = progress;
                QMetaObject::invokeMethod(timer, [timer] {
                    if (!timer->isActive())
                        timer->start();
                });
            };
            ArtifactCheck whole = TRY(checking);
            tell({"Starting"});
            whole.steps = TRY(readSteps());
            if (onlyAdds)
                whole.dropInputs();
            const Inspection found = TRY(whole.run(running->cancellation.get_token(), tell));
            return onlyAdds && !holdsItAnew(found, artifact.inspection) ? artifact.inspection : found;
        },
        [=, this](const Result<Inspection>& result) {
            m_inHand.remove(artifact.id);
            // If it was not abandoned, the next executor takes it up.
            if (result || result.error().code != ErrorCode::Cancelled)
                finish(artifact.id, context, result ? *result : Inspection::cutShortBy(result.error()));
            takeMoreOf(artifact.tenant);
        });
}

Progress Checker::progressOf(const ArtifactId& artifactId) const
{
    const auto running = m_inHand.value(artifactId);
    if (!running)
        return {kWaitingItsTurn};
    const std::scoped_lock lock(running->mutex);
    return running->progress;
}

void Checker::abandon(const ArtifactRecord& artifact, const QString& person)
{
    if (const auto running = m_inHand.value(artifact.id))
        running->cancellation.request_stop();
    // What an earlier check found is not forgotten.
    Inspection inspection = artifact.inspection;
    inspection.checks.clear();
    inspection.findings.insert(
        inspection.findings.begin(),
        ofWholeFile("uninspected.limit", person + " stopped the checks before they had finished."));
    finish(artifact.id, m_store.context(artifact.task), inspection, person);
}

void Checker::finish(const ArtifactId& artifactId, const TaskContext& began, Inspection inspection,
                     const QString& person)
{
    ArtifactRecord artifact = referenced(m_store.artifact(artifactId));
    const TaskContext context = m_store.context(artifact.task);
    if (artifact.state != ArtifactState::Checking)
        return;
    artifact.checkedVersion = began.currentVersion.version;
    artifact.checkedSecrets = began.newestSecret;
    if (!context.isCheckCurrent(artifact)) {
        start(artifact);
        return;
    }

    Findings known = circumstantialFindings(artifact, context);
    std::ranges::copy_if(artifact.inspection.findings, std::back_inserter(known),
                         [](const Finding& finding) { return finding.source == FindingSource::Original; });
    for (const Finding& finding : known | std::views::reverse) {
        if (std::ranges::find(inspection.findings, finding) == inspection.findings.end())
            inspection.findings.insert(inspection.findings.begin(), finding);
    }
    // What an earlier check said of its route may no longer hold.
    std::erase_if(inspection.findings, [](const Finding& finding) {
        return finding.code == "output.blind_copy" || finding.code == "output.unsendable";
    });
    artifact.inspection = inspection;
    if (artifact.action) {
        std::ranges::copy(findingsOfRoute(artifact, effectsFor({artifact, context})),
                          std::back_inserter(inspection.findings));
        artifact.inspection = inspection;
    }
    const bool isHeld = isBlocking(inspection.findings) && artifact.released != digestOf(inspection.findings);
    ArtifactMove move = context.unpaused ? ArtifactMove::Pass : ArtifactMove::Pause;
    if (artifact.isStandIn())
        move = ArtifactMove::SetAside;
    else if (isHeld)
        move = ArtifactMove::Quarantine;
    else if (std::ranges::any_of(m_store.deliveriesOf(artifact.id), &DeliveryRecord::carriesApproval))
        move = ArtifactMove::Approve;
    QStringList codes;
    for (const QString& code : findingCodes()) {
        if (std::ranges::find(inspection.findings, code, &Finding::code) != inspection.findings.end())
            codes.append(code);
    }
    m_store.commit({"artifact.checked",
                    artifact.tenant,
                    person,
                    {{"artifact", artifact.id},
                     {"sha256", artifact.digest.hex()},
                     {"state", nameOf(transitionOf(move).to.state)},
                     {"findings", toJsonArray(codes)}}},
                   [&](Store::Writer& writer) { writer.move(artifact, move); });
}

} // namespace countersign
