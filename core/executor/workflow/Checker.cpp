#include "executor/workflow/Checker.h"

#include "base/Json.h"
#include "executor/workflow/ArtifactCheck.h"
#include "executor/workflow/Circumstances.h"

#include <ranges>

namespace countersign {
namespace {

constexpr int kConcurrentChecks = 4;

/// Those of its contract, and of a version of its policy if that is another, and checks it differently.
std::vector<ArtifactRule> rulesFor(const ArtifactRecord& artifact, const TaskContext& context, qint64 version,
                                   const Policy& policy)
{
    std::vector<ArtifactRule> rules{ruleUnder(context.contract.terms(), artifact, context.task)};
    if (ArtifactRule later = ruleUnder(policy, artifact, context.task);
        version != context.task.policyVersion && !areCheckedAlike(later, rules.front()))
        rules.push_back(std::move(later));
    return rules;
}

std::vector<ArtifactRule> rulesFor(const ArtifactRecord& artifact, const TaskContext& context)
{
    return rulesFor(artifact, context, context.currentVersion.version, context.current);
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
    store.listen(&m_progressed, [this](const Event& event) { noteNamedIn(event); });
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

void Checker::noteNamedIn(const Event& event)
{
    if (event.name == "artifact.checked")
        return;
    QStringList named = event.details["artifacts"].toObject().keys();
    named << event.details["artifact"].toString();
    for (const QString& id : std::as_const(named)) {
        if (const auto artifact = id.isEmpty() ? std::nullopt : m_store.artifact(id);
            artifact && artifact->state == ArtifactState::Checking)
            m_first[artifact->tenant].push_back(id);
    }
}

/// A few at a time, since a new policy can send a whole queue back to be checked. That never has every
/// worker.
void Checker::takeMoreOf(const QString& tenant)
{
    const auto countOf = [&](Turn turn) {
        return std::ranges::count_if(std::as_const(m_inHand), [&](const auto& running) {
            return running->tenant == tenant && running->turn == turn;
        });
    };
    const auto hasRoom
        = [&] { return !m_isStopping && countOf(Turn::First) + countOf(Turn::Behind) < kConcurrentChecks; };
    for (std::deque<ArtifactId>& first = m_first[tenant]; !first.empty() && hasRoom(); first.pop_front()) {
        if (const auto artifact = m_store.artifact(first.front());
            artifact && artifact->state == ArtifactState::Checking && !m_inHand.contains(artifact->id))
            start(*artifact, Turn::First);
    }
    const auto hasRoomBehind = [&] { return hasRoom() && countOf(Turn::Behind) < kConcurrentChecks - 1; };
    if (!hasRoomBehind())
        return;
    for (const ArtifactRecord& artifact : m_store.uncheckedArtifacts(tenant, kConcurrentChecks)) {
        if (hasRoomBehind() && !m_inHand.contains(artifact.id))
            start(artifact, Turn::Behind);
    }
}

bool Checker::keepsItsFindings(const ArtifactRecord& artifact, const TaskContext& context) const
{
    const auto wasCutShort = [](const Finding& finding) { return finding.code.startsWith("uninspected."); };
    if (artifact.checkedVersion == 0 || artifact.checkedSecrets < context.newestSecret
        || std::ranges::any_of(artifact.inspection.findings, wasCutShort))
        return false;
    const auto then = m_store.policy(context.task.tenant, context.task.policy, artifact.checkedVersion);
    return then
           && std::ranges::equal(rulesFor(artifact, context, then->version, m_store.parsed(*then)),
                                 rulesFor(artifact, context), areCheckedAlike);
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

void Checker::start(const ArtifactRecord& artifact, Turn turn)
{
    const TaskContext context = m_store.context(artifact.task);
    const auto running = m_inHand[artifact.id] = std::make_shared<Running>();
    running->tenant = artifact.tenant;
    running->turn = turn;
    const auto done = [=, this](const Result<Inspection>& result) {
        m_inHand.remove(artifact.id);
        // If it was not abandoned, the next executor takes it up.
        if (result || result.error().code != ErrorCode::Cancelled)
            finish(artifact.id, context, result ? *result : Inspection::cutShortBy(result.error()));
        takeMoreOf(artifact.tenant);
    };
    if (keepsItsFindings(artifact, context)) {
        // By way of a worker, so that requests are served between one file and the next.
        m_workers.run(
            artifact.tenant, [artifact](const std::stop_token&) { return artifact.inspection; }, done);
        return;
    }

    Result<ArtifactCheck> checking = checkOf(artifact);
    if (checking)
        checking->prepared = m_prepared.forCheckOf(context.task);
    // A file that has been delivered outlives its inputs, and may yet be searched for a newer secret.
    const bool onlyAdds
        = context.task.erased != Erased::Nothing && artifact.checkedVersion == context.currentVersion.version;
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
        done);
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
    inspection.findings.insert(inspection.findings.begin(),
                               Finding{.code = "uninspected.limit",
                                       .where = kWholeFile,
                                       .message = person + " stopped the checks before they had finished."});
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
        m_first[artifact.tenant].push_back(artifactId); // Its rules have changed meanwhile.
        return;
    }
    artifact.inspection = withCircumstances(std::move(inspection), artifact, context);

    const Findings& findings = artifact.inspection.findings;
    const bool isHeld = isBlocking(findings) && artifact.released != digestOf(findings);
    ArtifactMove move = context.unpaused ? ArtifactMove::Pass : ArtifactMove::Pause;
    if (artifact.isStandIn())
        move = ArtifactMove::SetAside;
    else if (isHeld)
        move = ArtifactMove::Quarantine;
    else if (std::ranges::any_of(m_store.deliveriesOf(artifact.id), &DeliveryRecord::carriesApproval))
        move = ArtifactMove::Approve;
    QStringList codes;
    for (const QString& code : findingCodes()) {
        if (std::ranges::find(findings, code, &Finding::code) != findings.end())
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
