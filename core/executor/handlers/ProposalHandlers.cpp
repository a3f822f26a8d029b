#include "base/Ids.h"
#include "executor/access/Views.h"
#include "executor/approval/Approval.h"
#include "executor/approval/ChangeSets.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

struct Proposal {
    ArtifactCase report;
    ArtifactRule rule;
};

Result<Proposal> checkProposal(const CachedStore& store, const Principal& caller, const QJsonObject& wish)
{
    const ArtifactCase report = TRY(findArtifact(store, caller, wish["id"].toString()));
    TRY(checkProposable(caller, report));
    if (wish["sha256"] != report.artifact.digest.hex())
        return fail(ErrorCode::ApprovalPayload, "That is not this artifact's SHA-256. Review it again.");
    QStringList names;
    const std::vector<ArtifactRule> rules = changeSetsFor(report);
    for (const ArtifactRule& rule : rules) {
        if (wish["changes"] == rule.name || (wish["changes"].toString().isEmpty() && rules.size() == 1))
            return Proposal{report, rule};
        names.append(rule.name);
    }
    return fail(ErrorCode::Usage, "Say which change set to make: " + names.join(", ") + '.');
}

/// It belongs to a task of its own, whose requester is its proposer, under the report's version of the
/// policy.
Reply recordProposal(Executor& executor, const QString& callerId, const QJsonObject& wish,
                     const StoredOutput& output)
{
    CachedStore& store = executor.store;
    const Principal caller = referenced(store.principal(callerId));
    const Proposal proposal = TRY(checkProposal(store, caller, wish)); // Reading the report took a while.
    const TaskRecord& origin = proposal.report.context.task;
    const Time now = store.now();
    const TaskRecord task
        = TaskRecord::runningNothing({origin.tenant, origin.policy, origin.policyVersion}, caller, now);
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
    return encodeObject(view::artifact(store, caseOf(store, caller, changes), view::Detail::Full));
}

} // namespace

Result<> propose(const Request& request, const Respond& respond)
{
    const Proposal proposal = TRY(checkProposal(request.store(), request.caller, request.header));
    const RowChoice choice = TRY(RowChoice::fromJson(request.header));
    return request.executor.runner.storeFile(
        proposal.report.artifact.tenant,
        [proposal, choice, changes = referenced(proposal.rule.changes)](
            const Blobs& blobs, const std::stop_token& stop) -> Result<StoredOutput> {
            const ArtifactRecord& report = proposal.report.artifact;
            const File content = TRY(blobs.open(report.digest));
            const QByteArray csv = TRY(writeChangeSet(report, content, changes, choice, stop));
            const Digest digest = TRY(blobs.put(csv));
            return StoredOutput{proposal.rule.file, digest, csv.size()};
        },
        [&executor = request.executor, caller = request.caller.id, wish = request.header](
            const StoredOutput& output) { return recordProposal(executor, caller, wish, output); },
        respond);
}

} // namespace countersign::handle
