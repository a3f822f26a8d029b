#include "base/Ids.h"
#include "executor/access/Access.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {

namespace {

QJsonObject describeAsk(const AskRecord& ask)
{
    return {{"id", ask.id},
            {"tenant", ask.tenant},
            {"task", ask.task},
            {"policy", ask.policy},
            {"address", ask.address},
            {"asker", ask.asker},
            {"reason", ask.reason},
            {"state", ask.closedBy.isEmpty() ? "open" : "closed"},
            {"closed_by", ask.closedBy},
            {"answer", ask.answer},
            {"created", formatTime(ask.created)}};
}

bool seesAsk(const Principal& viewer, const AskRecord& ask)
{
    return viewer.holds(Role::Admin, ask.tenant)
           || (viewer.id == ask.askerId && viewer.tenants().contains(ask.tenant));
}

Result<QString> wordsIn(const Request& request, const char* field)
{
    QString words = request.text(field).trimmed();
    if (words.isEmpty() || words.size() > kMaxReasonChars)
        return fail(ErrorCode::Usage,
                    QString("Give the %1, in %L2 characters at most.").arg(field).arg(kMaxReasonChars));
    return words;
}

} // namespace

Reply askAdministrator(const Request& request)
{
    const StepCase subject = TRY(findStep(request.store(), request.caller, request.text("step")));
    const StepRecord& step = subject.step;
    if (!isShared(Shares::Output, subject.visibility, subject.context))
        return fail(ErrorCode::RoleMissing, "Only someone who may see an address can ask for it.");
    if (!step.isSource() || step.state != StepState::Refused)
        return fail(ErrorCode::Conflict, "This step is not a request that was refused.");
    // Administrators see no content, and a query is where a task would put some.
    const QString address
        = step.action + ' ' + step.target.section('?', 0, 0) + (step.target.contains('?') ? "?*" : "");
    const QString reason = TRY(wordsIn(request, "reason"));
    const QString& policy = subject.context.task.policy;
    if (const auto earlier = request.store().openAsk(step.tenant, policy, address, request.caller.id))
        return describeAsk(*earlier);
    const AskRecord ask{.id = newId("ask"),
                        .tenant = step.tenant,
                        .task = step.task,
                        .policy = policy,
                        .address = address,
                        .askerId = request.caller.id,
                        .asker = request.caller.name,
                        .reason = reason,
                        .created = request.store().now()};
    request.store().commit(
        {"ask.filed", ask.tenant, ask.asker, {{"ask", ask.id}, {"task", ask.task}, {"step", step.id}}},
        [&](Store::Writer& writer) { writer.put(ask); });
    return describeAsk(ask);
}

Reply listAsks(const Request& request)
{
    return listPage(
        request,
        [&](const Cursor& after, qint64 count) {
            return request.store().asks(request.caller.tenants(), after, count);
        },
        [&](const AskRecord& ask) {
            const bool isWanted
                = !request.header.contains("open_under")
                  || (ask.closedBy.isEmpty() && request.text("open_under") == ask.tenant + '/' + ask.policy);
            return isWanted && seesAsk(request.caller, ask) ? Reply(describeAsk(ask))
                                                            : noSuch("request", ask.id);
        });
}

Reply closeAsk(const Request& request)
{
    auto ask = request.store().ask(request.text("id"));
    if (!ask || !seesAsk(request.caller, *ask))
        return noSuch("request", request.text("id"));
    TRY(requireRole(request.caller, Role::Admin, ask->tenant));
    if (!ask->closedBy.isEmpty())
        return fail(ErrorCode::Conflict, ask->closedBy + " has already answered this.");
    ask->answer = TRY(wordsIn(request, "answer"));
    ask->closedBy = request.caller.name;
    request.store().commit({"ask.closed", ask->tenant, ask->closedBy, {{"ask", ask->id}}},
                           [&](Store::Writer& writer) { writer.put(*ask); });
    return describeAsk(*ask);
}

} // namespace countersign::handle
