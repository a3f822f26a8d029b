#include "base/Ids.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"
#include "executor/workflow/Copier.h"

namespace countersign::handle {
namespace {

Result<ArtifactCase> copyable(const CachedStore& store, const Principal& caller, const ArtifactId& id)
{
    ArtifactCase subject = TRY(findArtifact(store, caller, id));
    TRY(checkCopyable(subject));
    return subject;
}

Result<ArtifactView> recordCleanCopy(Executor& executor, const QString& callerId, const MakeCleanCopy& asked,
                                     const StoredOutput& output, const Findings& inherited)
{
    // Rebuilding takes a while, in which the file or the caller's role may have gone.
    CachedStore& store = executor.store;
    const Principal caller = referenced(store.principal(callerId));
    const ArtifactRecord original = TRY(copyable(store, caller, asked.id)).artifact;
    for (const ArtifactRecord& earlier : store.artifactsOfTask(original.task)) {
        if (earlier.original == original.id && earlier.digest == output.digest
            && earlier.state != ArtifactState::Deleted)
            return view::artifact(store, caseOf(store, caller, earlier), view::Detail::Full);
    }

    ArtifactRecord copy = ArtifactRecord::madeBy(referenced(store.task(original.task)), output.name,
                                                 output.digest, output.size, store.now());
    copy.expires = original.expires;
    copy.original = original.id;
    copy.inspection.findings = inherited;
    copy.action = original.action;
    copy.isFinished = original.isFinished;
    copy.wasInterrupted = original.wasInterrupted;
    store.commit({asked.isEmpty() ? "artifact.copied" : "artifact.redacted",
                  copy.tenant,
                  caller.name,
                  {{"artifact", copy.id}, {"original", original.id}, {"sha256", copy.digest.hex()}}},
                 [&](Store::Writer& writer) { writer.add(copy); });
    executor.checker.checkPending();
    return view::artifact(store, caseOf(store, caller, copy), view::Detail::Full);
}

} // namespace

Result<> makeCleanCopy(const Request& request, const MakeCleanCopy& asked,
                       const Respond<ArtifactView>& respond)
{
    const ArtifactRecord original = TRY(copyable(request.store(), request.caller, asked.id)).artifact;
    TRY(checkStillListed(original.inspection.findings, asked.listed));
    TRY(checkOmissions(asked, original.inspection));
    const ArtifactCheck checking = TRY(request.executor.checker.checkOf(original));
    const auto inherited = std::make_shared<Findings>();
    return request.executor.runner.storeFile(
        original.tenant,
        [=, readSteps = request.store().stepReader(original.task)](
            const Blobs& blobs, const std::stop_token& stop) -> Result<StoredOutput> {
            ArtifactCheck whole = checking;
            whole.blobs = blobs;
            whole.steps = TRY(readSteps());
            const MadeCopy copy = TRY(makeCopy(whole, asked, stop));
            *inherited = copy.inherited;
            return StoredOutput{copy.name, copy.digest, copy.size};
        },
        [asked, inherited, &executor = request.executor,
         caller = request.caller.id](const StoredOutput& output) {
            return recordCleanCopy(executor, caller, asked, output, *inherited);
        },
        respond);
}

} // namespace countersign::handle
