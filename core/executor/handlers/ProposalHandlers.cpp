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

/// It belongs to a task of its own, whose requester is its proposer, under its source's version of the
/// policy.
ArtifactView recordProposal(Executor& executor, const Principal& caller, const Proposed& proposal,
                            const QString& title, const StoredOutput& output)
{
    CachedStore& store = executor.store;
    const TaskRecord& origin = proposal.report.context.task;
    const Time now = store.now();
    TaskRecord task
        = TaskRecord::runningNothing({origin.tenant, origin.policy, origin.policyVersion}, caller, now);
    task.title = asTitle(title + titleAsSeen(proposal.report.context, Visibility::Reviewer));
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

Result<Proposed> checkReversal(const CachedStore& store, const Principal& caller, const DeliveryId& id)
{
    const auto [delivery, applied] = TRY(findDelivery(store, caller, id));
    TRY(checkIsReviewer(applied));
    TRY(requireRole(caller, Role::Analyst, delivery.tenant));
    TRY(applied.context.unpaused);
    if (!isDatabaseKind(kindOfDestination(delivery.destination))
        || (delivery.state != DeliveryState::Accepted && delivery.state != DeliveryState::Verified))
        return fail(ErrorCode::Conflict,
                    "Only a change set that has been applied to a database can be reversed.");
    TRY(checkSeesContent(applied));
    if (effectsFor(applied).empty())
        return fail(ErrorCode::ApprovalPolicyChanged,
                    "The policy no longer has this change set as it was applied.");
    return Proposed{applied, *applied.context.contract.terms().ruleForFile(applied.artifact.name)};
}

/// `write` makes the file, and `check` is asked again once it has, since that takes a while.
Result<>
storeProposal(const Request& request, const std::function<Result<Proposed>(const Principal&)>& check,
              const QString& title,
              const std::function<Result<QByteArray>(const ArtifactRecord&, const File&, const ChangeRule&,
                                                     const std::stop_token&)>& write,
              const Respond<ArtifactView>& respond)
{
    const Proposed proposal = TRY(check(request.caller));
    return request.executor.runner.storeFile(
        proposal.report.artifact.tenant,
        [proposal, write, changes = referenced(proposal.rule.changes)](
            const Blobs& blobs, const std::stop_token& stop) -> Result<StoredOutput> {
            const ArtifactRecord& source = proposal.report.artifact;
            const File content = TRY(blobs.open(source.digest));
            TRY(checkIntact(content.digest(), source.digest));
            const QByteArray csv = TRY(write(source, content, changes, stop));
            const Digest digest = TRY(blobs.put(csv));
            return StoredOutput{proposal.rule.file, digest, csv.size()};
        },
        [check, title, &executor = request.executor,
         id = request.caller.id](const StoredOutput& output) -> Result<ArtifactView> {
            const Principal caller = referenced(executor.store.principal(id));
            return recordProposal(executor, caller, TRY(check(caller)), title, output);
        },
        respond);
}

} // namespace

Result<> propose(const Request& request, const Propose& asked, const Respond<ArtifactView>& respond)
{
    const auto check = [asked, &store = request.store()](const Principal& caller) -> Result<Proposed> {
        Proposed proposal = TRY(checkProposal(store, caller, asked));
        TRY(checkChoice(asked));
        return proposal;
    };
    return storeProposal(
        request, check, "Changes from ",
        [asked](const ArtifactRecord& report, const File& content, const ChangeRule& rule,
                const std::stop_token& stop) { return writeChangeSet(report, content, rule, asked, stop); },
        respond);
}

Result<> proposeReverse(const Request& request, const ProposeReverse& asked,
                        const Respond<ArtifactView>& respond)
{
    return storeProposal(
        request,
        [asked, &store = request.store()](const Principal& caller) {
            return checkReversal(store, caller, asked.id);
        },
        "Reverse of ",
        [](const ArtifactRecord&, const File& content, const ChangeRule& rule, const std::stop_token&) {
            return writeReverse(content, rule);
        },
        respond);
}

} // namespace countersign::handle
