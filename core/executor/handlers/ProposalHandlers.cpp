#include "base/Ids.h"
#include "executor/access/Titles.h"
#include "executor/access/Views.h"
#include "executor/approval/Approval.h"
#include "executor/approval/ChangeSets.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

struct Proposed {
    ArtifactCase report;
    ArtifactRule rule;
};

Result<Proposed> checkProposal(const CachedStore& store, const Principal& caller, const Propose& wish)
{
    const ArtifactCase report = TRY(findArtifact(store, caller, wish.id));
    TRY(checkProposable(caller, report));
    if (wish.sha256 != report.artifact.digest)
        return fail(ErrorCode::ApprovalPayload, "That is not this file's SHA-256. Review it again.");
    QStringList names;
    const std::vector<ArtifactRule> rules = changeSetsFor(report);
    for (const ArtifactRule& rule : rules) {
        if (wish.changeSet == rule.name || (wish.changeSet.isEmpty() && rules.size() == 1))
            return Proposed{report, rule};
        names.append(rule.name);
    }
    return fail(ErrorCode::Usage, "Say which change set to make: " + names.join(", ") + '.');
}

/// It belongs to a task of its own, whose requester is its proposer, under the report's version of the
/// policy.
Result<ArtifactView> recordProposal(Executor& executor, const QString& callerId, const Propose& wish,
                                    const StoredOutput& output)
{
    CachedStore& store = executor.store;
    const Principal caller = referenced(store.principal(callerId));
    const Proposed proposal = TRY(checkProposal(store, caller, wish)); // Reading the report took a while.
    const TaskRecord& origin = proposal.report.context.task;
    const Time now = store.now();
    TaskRecord task
        = TaskRecord::runningNothing({origin.tenant, origin.policy, origin.policyVersion}, caller, now);
    task.title = asTitle("Changes from " + titleAsSeen(proposal.report.context, Visibility::Reviewer));
    ArtifactRecord changes = ArtifactRecord::madeBy(task, output.name, output.digest, output.size, now);
    changes.expires = now + proposal.rule.keep;
    changes.report = proposal.report.artifact.id;
    store.commit({"artifact.proposed",
                  task.tenant,
                  caller.name,
                  {{"artifact", changes.id},
                   {"task", task.id},
                   {"report", changes.report},
                   {"sha256", changes.digest.hex()}}},
                 [&](Store::Writer& writer) {
                     writer.put(task);
                     writer.add(changes);
                 });
    executor.checker.checkPending();
    return view::artifact(store, caseOf(store, caller, changes), view::Detail::Full);
}

} // namespace

Result<> propose(const Request& request, const Propose& asked, const Respond<ArtifactView>& respond)
{
    const Proposed proposal = TRY(checkProposal(request.store(), request.caller, asked));
    TRY(checkChoice(asked));
    return request.executor.runner.storeFile(
        proposal.report.artifact.tenant,
        [proposal, choice = asked, changes = referenced(proposal.rule.changes)](
            const Blobs& blobs, const std::stop_token& stop) -> Result<StoredOutput> {
            const ArtifactRecord& report = proposal.report.artifact;
            const File content = TRY(blobs.open(report.digest));
            const QByteArray csv = TRY(writeChangeSet(report, content, changes, choice, stop));
            const Digest digest = TRY(blobs.put(csv));
            return StoredOutput{proposal.rule.file, digest, csv.size()};
        },
        [&executor = request.executor, caller = request.caller.id, wish = asked](const StoredOutput& output) {
            return recordProposal(executor, caller, wish, output);
        },
        respond);
}

} // namespace countersign::handle
