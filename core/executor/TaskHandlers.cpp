#include "base/Units.h"
#include "executor/Handlers.h"
#include "executor/Views.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kMaxScriptNameChars = 255;

Result<PolicyRecord> requestedPolicy(const Request& request)
{
    return findPolicy(request.ledger(), request.caller, request.text("policy"), request.text("tenant"));
}

Result<Dossier> visibleTask(const Request& request, const QString& id)
{
    if (request.store().task(id)) {
        if (Dossier dossier = request.ledger().dossier(id);
            sightOfTask(request.caller, dossier) != Sight::None)
            return dossier;
    }
    return noSuch("task", id);
}

} // namespace

Reply upload(const Request& request)
{
    const Policy policy = request.ledger().parsed(TRY(requestedPolicy(request)));
    TRY(checkPermitted(policy, request.caller));
    const QString name = request.text("input");
    const qint64 offset = std::clamp<qint64>(request.number("offset"), 0, kMaxFileBytes);
    // The stated size lets a file that is too large be refused from its first piece.
    TRY(checkUpload(policy, name, std::max(request.number("size"), offset + request.body.size())));

    Uploads& uploads = request.peer.uploads;
    if (offset == 0) {
        const auto draft = TRY(request.store().blobs().draft());
        uploads[name] = {request.text("file"), draft};
    }
    const auto content = uploads.value(name).content;
    if (!content || content->file().size() != offset)
        return fail(ErrorCode::Usage, "The pieces of an input arrived out of order.");
    TRY(content->write(request.body));
    return QJsonObject();
}

Result<> startTask(const Request& request, const Respond& respond)
{
    const Uploads uploads = std::exchange(request.peer.uploads, {});
    if (request.body.size() > kMaxScriptBytes)
        return fail(ErrorCode::InputInvalid,
                    QString("A script can be %1 at most.").arg(describeSize(kMaxScriptBytes)));
    const PolicyRecord policy = TRY(requestedPolicy(request));
    return request.executor.runner.start(
        {.requester = request.caller,
         .policy = policy,
         .narrowing = Narrowing::fromJson(request.header["narrowing"].toObject()),
         .scriptName = request.text("script").right(kMaxScriptNameChars),
         .script = request.body,
         .uploads = uploads,
         .parameters = request.header["params"].toObject()},
        [respond](const Result<QString>& task) {
            respond(task.map([](const QString& id) { return QJsonObject{{"task", id}}; }));
        });
}

Reply getTask(const Request& request)
{
    return view::task(request.ledger(), request.caller, TRY(visibleTask(request, request.text("id"))),
                      view::Detail::Full);
}

Reply listTasks(const Request& request)
{
    return listPage(
        request,
        [&](const Cursor& after, qint64 count) {
            return request.store().tasks(request.caller.tenants(), after, count);
        },
        [&](const TaskRecord& task) -> Reply {
            return view::task(request.ledger(), request.caller, TRY(visibleTask(request, task.id)),
                              view::Detail::Brief);
        });
}

Reply cancelTask(const Request& request)
{
    const Dossier dossier = TRY(visibleTask(request, request.text("id")));
    const TaskRecord& task = dossier.task;
    if (sightOfArtifacts(request.caller, dossier) < Sight::Requester)
        TRY(requireRole(request.caller, Role::Admin, task.tenant));
    if (task.state != TaskState::Running)
        return fail(ErrorCode::Conflict, "This task has already ended.");
    request.ledger().commit({"task.cancelled", task.tenant, request.caller.name, {{"task", task.id}}});
    request.executor.runner.cancel(task.id);
    return QJsonObject{{"task", task.id}};
}

} // namespace countersign::handle
