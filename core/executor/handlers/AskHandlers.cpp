#include "base/Ids.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

AskView describeAsk(const AskRecord& ask)
{
    return {ask.id,       ask.tenant, ask.task,    ask.policy,
            ask.address,  ask.asker,  ask.reason,  ask.closedBy.isEmpty() ? AskState::Open : AskState::Closed,
            ask.closedBy, ask.answer, ask.created, ask.exception};
}

bool seesAsk(const Principal& viewer, const AskRecord& ask)
{
    return viewer.holds(Role::Admin, ask.tenant)
           || (viewer.id == ask.askerId && viewer.tenants().contains(ask.tenant));
}

Result<QString> wordsIn(const QString& given, const char* field)
{
    QString words = given.trimmed();
    if (words.isEmpty() || words.size() > kMaxReasonChars)
        return fail(ErrorCode::Usage,
                    QString("Give the %1, in %L2 characters at most.").arg(field).arg(kMaxReasonChars));
    return words;
}

/// Administrators see no content, and a query is where a task would put some.
QString withoutQuery(const QString& method, const QString& address)
{
    return method + ' ' + address.section('?', 0, 0) + (address.contains('?') ? "?*" : "");
}

/// `ask` has what is wanted, and why. Asking again for the same gives the request that is open already.
Result<AskView> fileAsk(const Request& request, const TaskRecord& task, AskRecord ask, const QString& event,
                        QJsonObject details)
{
    ask.reason = TRY(wordsIn(ask.reason, "reason"));
    if (const auto earlier
        = request.store().openAsk(task.tenant, task.policy, ask.address, request.caller.id))
        return describeAsk(*earlier);
    ask.id = newId("ask");
    ask.tenant = task.tenant;
    ask.task = task.id;
    ask.policy = task.policy;
    ask.askerId = request.caller.id;
    ask.asker = request.caller.name;
    ask.created = request.store().now();
    details["ask"] = ask.id;
    if (!ask.task.isEmpty())
        details["task"] = ask.task;
    request.store().commit({event, ask.tenant, ask.asker, details},
                           [&](Store::Writer& writer) { writer.put(ask); });
    return describeAsk(ask);
}

Result<AskView> askBeforeAnyTask(const Request& request, const AskAdministrator& asked)
{
    const Policy policy = request.store().parsed(TRY(policyOf(request, {asked.policy, asked.tenant})));
    TRY(checkRequester(policy, request.caller));
    const Url url = TRY(Url::parse(asked.url));
    if (policy.network.check("GET", url))
        return fail(ErrorCode::Conflict, "The policy already allows this address.");
    return fileAsk(request, {.tenant = policy.tenant, .policy = policy.name},
                   {.address = withoutQuery("GET", url.text()), .reason = asked.reason}, "ask.filed",
                   {{"policy", policy.name}});
}

} // namespace

Result<AskView> askAdministrator(const Request& request, const AskAdministrator& asked)
{
    if (asked.step.isEmpty())
        return askBeforeAnyTask(request, asked);
    const StepCase subject = TRY(findStep(request.store(), request.caller, asked.step));
    const StepRecord& step = subject.step;
    if (!isShared(Shares::Output, subject.visibility, subject.context))
        return fail(ErrorCode::RoleMissing, "Only someone who may see an address can ask for it.");
    if (!step.isSource() || step.state != StepState::Refused)
        return fail(ErrorCode::Conflict, "This step is not a request that was refused.");
    return fileAsk(request, subject.context.task,
                   {.address = withoutQuery(step.action, step.target), .reason = asked.reason}, "ask.filed",
                   {{"step", step.id}});
}

Result<AskView> askForException(const Request& request, const AskForException& asked)
{
    const ArtifactCase subject = TRY(findArtifact(request.store(), request.caller, asked.id));
    const ArtifactRecord& artifact = subject.artifact;
    TRY(checkIsReviewer(subject));
    TRY(requireRole(request.caller, Role::Security, artifact.tenant));
    TRY(checkSeesContent(subject));
    TRY(checkStillListed(artifact.inspection.findings, asked.listed));
    const Finding finding = TRY(findingNumbered(artifact.inspection.findings, asked.finding));
    if (finding.severity != Severity::Blocking)
        return fail(ErrorCode::Usage, "This finding holds nothing back, so it needs no exception.");
    const FindingException exception = TRY(FindingException::covering(finding, artifact.inspection));
    const ArtifactRule* rule = subject.context.current.ruleForFile(artifact.name);
    if (!rule)
        return fail(ErrorCode::Usage, "The policy declares no file of this name.");
    return fileAsk(request, subject.context.task,
                   {.address = QString("%1, for %2").arg(exception.describe(), rule->file),
                    .reason = asked.reason,
                    .exception = WantedException{exception, rule->name}},
                   "ask.exception", {{"artifact", artifact.id}, {"code", exception.code}});
}

Result<ListPage<AskView>> listAsks(const Request& request, const ListAsks& asked)
{
    return listPage<AskView>(request.store().asks(request.caller.tenants(), asked.openUnder.has_value(),
                                                  orEmpty(asked.after), kRecordsPerPage),
                             [&](const AskRecord& ask) {
                                 const bool isWanted
                                     = !asked.openUnder || asked.openUnder == ask.tenant + '/' + ask.policy;
                                 return isWanted && seesAsk(request.caller, ask)
                                            ? Result<AskView>(describeAsk(ask))
                                            : noSuch("request", ask.id);
                             });
}

Result<AskView> closeAsk(const Request& request, const CloseAsk& asked)
{
    auto ask = request.store().ask(asked.id);
    if (!ask || !seesAsk(request.caller, *ask))
        return noSuch("request", asked.id);
    TRY(requireRole(request.caller, Role::Admin, ask->tenant));
    if (!ask->closedBy.isEmpty())
        return fail(ErrorCode::Conflict, ask->closedBy + " has already answered this.");
    ask->answer = TRY(wordsIn(asked.answer, "answer"));
    ask->closedBy = request.caller.name;
    request.store().commit({"ask.closed", ask->tenant, ask->closedBy, {{"ask", ask->id}}},
                           [&](Store::Writer& writer) { writer.put(*ask); });
    return describeAsk(*ask);
}

} // namespace countersign::handle
