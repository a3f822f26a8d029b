#include "executor/workflow/TaskOrder.h"

#include "executor/rehearsal/MadeUpInputs.h"
#include "executor/rehearsal/Rehearsal.h"
#include "executor/rehearsal/StandIns.h"
#include "executor/workflow/CarriedInputs.h"
#include "executor/workflow/Versions.h"
#include "policy/Title.h"
#include "sandbox/CodeCell.h"

namespace countersign {

namespace {

TaskRecord recordOfOrder(const TaskOrder& order, const Policy& policy)
{
    return {.id = newId("task"),
            .tenant = policy.tenant,
            .policy = policy.name,
            .policyVersion = order.policy.version,
            .narrowing = order.narrowing,
            .requesterId = order.requester.id,
            .requester = order.requester.name,
            .kind = order.kind,
            .scriptName = order.scriptName,
            .supersedes = order.supersedes,
            .label = order.label,
            .comparison = order.comparison,
            .title = titleFrom({order.title, orEmpty(order.comparison).title}, policy)};
}

bool takesUnseenInput(const Policy& terms, const Uploads& uploads)
{
    return std::ranges::any_of(terms.inputs, [](const InputRule& rule) { return !rule.source.isEmpty(); })
           || !std::ranges::all_of(uploads, &Upload::isRequestersOwn);
}

} // namespace

Result<TaskPlan> TaskPlan::of(const CachedStore& store, Outbound& outbound, const TaskOrder& order)
{
    const Policy policy = store.parsed(order.policy);
    TRY(checkPermitted(policy, order.requester, order.tool));
    const CellSite site = TRY(store.siteFor(policy.execution));
    TRY(store.checkNotPaused(policy.tenant, policy.name));
    const Contract contract = TRY(Contract::narrow(policy, order.narrowing));
    const Policy& terms = contract.terms();
    if (!order.comparison && order.kind == TaskKind::Script)
        TRY(checkScriptName(order.scriptName, site));

    const Uploads uploads = TRY(withCarriedInputs(store, order, terms));
    for (const auto& [name, upload] : uploads.asKeyValueRange())
        TRY(checkUpload(policy, name, upload.content ? upload.content->file().size() : 0));
    TRY(checkInputsComplete(policy, uploads));
    // The built-in comparison runs no code of the requester's.
    const bool isRehearsed = !order.comparison && keepsDataFrom(order.requester, terms, policy)
                             && takesUnseenInput(terms, uploads);
    TRY(checkSupersedable(store, order.requester, order.policy, order.supersedes, {}, isRehearsed));

    TaskPlan plan{
        recordOfOrder(order, policy),
        contract,
        order.comparison ? order.comparison->describe().toUtf8() : order.script,
        {terms, uploads, order.parameters, store.home(), &outbound, referenced(store.tenant(policy.tenant))},
        isRehearsed};
    plan.task.image = orEmpty(site.image).digest;
    plan.inputs.isForComparison = order.comparison.has_value();
    plan.supersededStandIn = supersededByRehearsal(store, order.supersedes);
    if (!uploads.isEmpty()) {
        for (const PolicyRecord& other : store.currentPolicies(policy.tenant))
            plan.inputs.tenantPolicies.push_back(store.parsed(other));
    }
    if (!order.carried.resumed.isEmpty()) {
        const TaskRecord earlier = TRY(findResumable(store, order)).task;
        if (earlier.isRehearsal() != isRehearsed)
            return fail(
                ErrorCode::TaskNotPermitted,
                "What the policy shares has changed since that task, so its files cannot be carried over.");
        plan.task.title = titleFrom({order.title, earlier.title}, policy);
        plan.earlierStandIns = filesToResume(store, earlier.id);
        plan.inputs.earlierFiles = isRehearsed ? filesToResume(store, earlier.realRun) : plan.earlierStandIns;
    }
    return plan;
}

Result<Runs> TaskPlan::prepare(const Blobs& blobs, const std::stop_token& stop) const
{
    TaskRecord real = task;
    real.inputs = TRY(prepareInputs(inputs, blobs, stop));
    real.script = TRY(blobs.put(script));
    if (!isRehearsed)
        return Runs{real};

    TaskRecord rehearsal = real;
    real.rehearsal = rehearsal.id = newId("task");
    rehearsal.realRun = real.id;
    rehearsal.supersedes = supersededStandIn;
    std::erase_if(rehearsal.inputs, isEarlierFile);
    for (InputRecord& input : rehearsal.inputs) {
        if (!input.wasUploaded())
            input = TRY(madeUpLike(input, inputs, blobs, stop));
    }
    for (InputRecord standIn : earlierStandIns) {
        standIn.isMadeUp = true;
        rehearsal.inputs.insert(rehearsal.inputs.end() - 1, standIn);
    }
    return Runs{rehearsal, real};
}

} // namespace countersign
