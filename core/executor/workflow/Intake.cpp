#include "executor/workflow/Intake.h"

#include "base/Units.h"
#include "executor/rehearsal/Rehearsal.h"
#include "executor/rehearsal/StandIns.h"
#include "executor/workflow/Versions.h"

namespace countersign {
namespace {

/// `id` is the one that a rehearsal and its real run both know the file by.
ArtifactRecord artifactOf(const Store& store, const StoredOutput& output, const TaskRecord& task,
                          const Policy& terms, Time now, const ArtifactId& id)
{
    const ArtifactRule* rule = terms.ruleForFile(output.name);
    ArtifactRecord artifact = ArtifactRecord::madeBy(task, output.name, output.digest, output.size, now);
    artifact.expires = now + (rule ? rule->keep : ArtifactRule().keep);
    // A script's files stand or fall with it.
    artifact.isFinished = task.isSession() && output.state != OutputState::Unfinished;
    artifact.wasInterrupted = task.isSession() && output.state != OutputState::Finished;
    artifact.action = output.action;
    if (const QString effect = orEmpty(output.action).effect; !effect.isEmpty()) {
        artifact.askedEffect = effect;
        artifact.isFinished = true;
    }
    if (task.isRehearsal()) {
        artifact.id = ArtifactRecord::standInFor(id.isEmpty() ? artifact.id : id);
    } else if (task.isRealRun() && !id.isEmpty() && !store.artifact(id)) {
        artifact.id = id;
        artifact.askedEffect = orEmpty(store.artifact(ArtifactRecord::standInFor(id))).askedEffect;
    }
    return artifact;
}

bool isSameOutput(const ArtifactRecord& earlier, const StoredOutput& output)
{
    const ActionTerms was = orEmpty(earlier.action);
    const ActionTerms now = orEmpty(output.action);
    return earlier.name == output.name.section('/', -1) && earlier.digest == output.digest
           && std::tie(was.blindCopies, was.definition) == std::tie(now.blindCopies, now.definition);
}

} // namespace

Intake::Intake(CachedStore& store, Checker& checker, Dispatcher& dispatcher)
    : m_store(store)
    , m_checker(checker)
    , m_dispatcher(dispatcher)
{
}

void Intake::finish(TaskRecord task, const Policy& terms, const Attempt& last)
{
    task.state = last.succeeded() ? TaskState::Succeeded : TaskState::Failed;
    task.exitCode = last.exitCode;
    task.error = last.error;
    task.standardOutput = last.standardOutput;
    task.standardError = last.standardError;
    task.ended = m_store.now();

    QJsonObject details;
    if (task.error)
        details["code"] = nameOf(task.error->code);
    if (last.lostOutputs > 0 && task.error) {
        details["lost_outputs"] = last.lostOutputs;
        task.error->message += QString(" The executor could not store %1 from outputs/.")
                                   .arg(counted(last.lostOutputs, "file"));
    }
    if (task.isSession() && last.transcript != Digest()) {
        task.script = last.transcript;
        details["script_sha256"] = task.script.hex();
    }

    const std::vector<ArtifactRecord> handedIn = m_store.artifactsOfTask(task.id);
    std::vector<ArtifactRecord> artifacts;
    for (const StoredOutput& output : last.outputs) {
        if (std::ranges::none_of(handedIn,
                                 [&](const ArtifactRecord& each) { return isSameOutput(each, output); }))
            artifacts.push_back(artifactOf(m_store, output, task, terms, task.ended,
                                           idOfLastOutput(task, output.name, artifacts)));
    }
    const auto superseded = supersede(m_store, task, terms, artifacts);
    commitArtifacts({task.isSubmission() ? "task.submitted" : "task." + nameOf(task.state), task.tenant,
                     task.isSubmission() ? task.requester : QString(), details},
                    task, artifacts, superseded);
}

ArtifactRecord Intake::handIn(const TaskRecord& task, const StoredOutput& file, const QString& supersedes,
                              const ArtifactId& id)
{
    const ArtifactId superseding
        = task.isRehearsal() ? supersededByRehearsal(m_store, supersedes) : ArtifactId(supersedes);
    const bool isAwaited = !id.isEmpty() && !m_store.artifact(id);
    for (const ArtifactRecord& stored :
         isAwaited ? std::vector<ArtifactRecord>() : m_store.artifactsOfTask(task.id)) {
        const ArtifactRecord earlier = asItIsKnown(m_store, stored);
        // One that was held may pass, now that the pages that it cites have been fetched.
        const bool mayFareBetter
            = earlier.state == ArtifactState::Quarantined && m_store.sourceCount(task.id) > 0;
        // To call a tool again, once the first call has its approval, is to ask for a second.
        const bool isAskedAgain
            = earlier.state == ArtifactState::Approved && !orEmpty(file.action).effect.isEmpty();
        if (isSameOutput(earlier, file) && !isAskedAgain && earlier.original.isEmpty() && !earlier.isClosed()
            && !mayFareBetter
            && (supersedes.isEmpty() || superseding == earlier.supersedes || superseding == earlier.id))
            return earlier;
    }
    const Policy terms = m_store.context(task.id).contract.terms();
    std::vector made{artifactOf(m_store, file, task, terms, m_store.now(), id)};
    const auto superseded = supersede(
        m_store, {.state = TaskState::Succeeded, .supersedes = superseding, .rehearsal = task.rehearsal},
        terms, made);
    commitArtifacts({"task.handed_in", task.tenant, task.requester, {{"script_sha256", task.script.hex()}}},
                    task, made, superseded);
    return made.front();
}

void Intake::noteMissing(const TaskId& realRun, const ArtifactId& only)
{
    const TaskContext context = m_store.context(realRun);
    const Blobs blobs = m_store.blobs().leased();
    std::vector<ArtifactRecord> missing;
    for (const ArtifactRecord& standIn : m_store.artifactsOfTask(context.task.rehearsal)) {
        const ArtifactId id = ArtifactRecord::knownAs(standIn.id);
        if ((!only.isEmpty() && id != only) || m_store.artifact(id))
            continue;
        const Result<Digest> empty
            = blobs.draft().and_then([](const auto& draft) { return draft->finish(); });
        if (!empty)
            return; // The disk is full. Its task still says how the runs differed.
        missing.push_back(artifactOf(m_store, {standIn.name, *empty, 0, OutputState::Unfinished},
                                     context.task, context.contract.terms(), m_store.now(), id));
        missing.back().wasInterrupted = true;
    }
    if (!missing.empty())
        commitArtifacts({"task.fell_short", context.task.tenant}, context.task, missing, std::nullopt);
}

void Intake::commitArtifacts(Event event, const TaskRecord& task,
                             const std::vector<ArtifactRecord>& artifacts,
                             const std::optional<ArtifactRecord>& superseded)
{
    QJsonObject digests;
    for (const ArtifactRecord& artifact : artifacts)
        digests[artifact.id] = artifact.digest.hex();
    event.details["task"] = task.id;
    event.details["artifacts"] = digests;
    if (superseded)
        event.details["superseded"] = superseded->id;
    m_store.commit(event, [&](Store::Writer& writer) {
        writer.put(task);
        for (const ArtifactRecord& artifact : artifacts)
            writer.add(artifact);
        if (superseded)
            writer.move(*superseded, ArtifactMove::Supersede);
    });
    if (superseded) {
        m_dispatcher.reviewUnsent();
        m_store.commit({"artifact.superseded",
                        task.tenant,
                        task.requester,
                        {{"artifact", superseded->id}, {"by", task.id}}});
    }
    m_checker.checkPending();
}

} // namespace countersign
