#include "base/Units.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kMaxNameChars = 255;
constexpr qsizetype kMaxUploads = 100;

} // namespace

Result<PolicyRecord> requestedPolicy(const Request& request)
{
    return findPolicy(request.store(), request.caller, request.text("policy"), request.text("tenant"));
}

TaskAsker answerWithTask(const Respond& respond)
{
    return {[respond](const Result<QString>& task) {
                respond(task.map([](const QString& id) { return QJsonObject{{"task", id}}; }));
            },
            respond.isAwaited};
}

Reply upload(const Request& request)
{
    const Policy policy = request.store().parsed(TRY(requestedPolicy(request)));
    const QString name = request.text("input"); // With none, this is a file to submit.
    TRY(name.isEmpty() ? checkRequester(policy, request.caller) : checkPermitted(policy, request.caller));
    TRY(request.store().checkNotPaused(policy.tenant, policy.name));
    return receiveUpload(request, policy.tenant, [&](qint64 size) {
        return name.isEmpty() ? Result<>() : checkUpload(policy, name, size);
    });
}

Reply receiveUpload(const Request& request, const QString& tenant,
                    const std::function<Result<>(qint64 size)>& checkSize)
{
    const QString name = request.text("input");
    const qint64 offset = std::clamp<qint64>(request.number("offset"), 0, kMaxFileBytes);
    // The stated size lets a file that is too large be refused from its first piece.
    const qint64 size = std::max(request.number("size"), offset + request.body.size());
    if (size > kMaxFileBytes)
        return fail(ErrorCode::InputInvalid,
                    QString("A file can be %1 at most.").arg(describeSize(kMaxFileBytes)));
    TRY(checkSize(size));

    Uploads& uploads = request.peer.uploads;
    if (offset == 0)
        uploads.remove(name);
    TRY(request.executor.quotas.checkStorage(tenant, size - offset));
    if (offset == 0) {
        if (uploads.size() >= kMaxUploads)
            return fail(ErrorCode::Usage, "Too many files were sent for one task.");
        const auto draft = TRY(request.store().blobs().draft());
        request.executor.quotas.countUpload(tenant, draft);
        uploads[name] = {request.text("file").right(kMaxNameChars), draft};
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
         .scriptName = request.text("script").right(kMaxNameChars),
         .script = request.body,
         .uploads = uploads,
         .parameters = request.header["params"].toObject(),
         .supersedes = request.text("supersedes")},
        answerWithTask(respond));
}

Result<> submit(const Request& request, const Respond& respond)
{
    const Upload file = std::exchange(request.peer.uploads, {}).value({});
    if (!file.content)
        return fail(ErrorCode::Usage, "No file was sent.");
    return request.executor.runner.submit(request.caller, TRY(requestedPolicy(request)), file,
                                          request.text("supersedes"), answerWithTask(respond));
}

Reply getTask(const Request& request)
{
    const TaskContext context = TRY(findTask(request.store(), request.caller, request.text("id")));
    QJsonObject json = TRY(view::task(request.store(), request.caller, context, view::Detail::Full));
    if (const LiveSession* open = request.executor.sessions.find(context.task.id)) {
        const Visibility visibility = visibilityOfArtifacts(request.caller, context);
        json["script"]
            = QString::fromUtf8(visibility >= Visibility::Requester ? open->transcript.code() : QByteArray());
        json["stdout"] = QString::fromUtf8(
            isShared(Shares::Output, visibility, context) ? open->transcript.printed() : QByteArray());
    }
    json["browsing"]
        = checkSeesSteps(request.caller, context) && request.executor.runner.browserOf(context.task.id);
    return json;
}

Reply listTasks(const Request& request)
{
    const Places places
        = request.store().tasks(request.caller.tenants(), TRY(cursorIn(request)), kRecordsPerPage);
    return listChanges(request, places, [&](const QString& id) -> Reply {
        return view::task(request.store(), request.caller, TRY(findTask(request.store(), request.caller, id)),
                          view::Detail::Brief);
    });
}

Reply cancelTask(const Request& request)
{
    const TaskContext context = TRY(findTask(request.store(), request.caller, request.text("id")));
    const TaskRecord& task = context.task;
    if (visibilityOfArtifacts(request.caller, context) < Visibility::Requester)
        TRY(requireRole(request.caller, Role::Admin, task.tenant));
    if (task.state != TaskState::Running)
        return fail(ErrorCode::Conflict, "This task has already ended.");
    request.store().commit({"task.cancelled", task.tenant, request.caller.name, {{"task", task.id}}});
    request.executor.runner.cancel(task.id);
    return QJsonObject{{"task", task.id}};
}

} // namespace countersign::handle
