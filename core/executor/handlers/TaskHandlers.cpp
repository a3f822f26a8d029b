#include "base/Units.h"
#include "executor/access/Views.h"
#include "executor/handlers/Handlers.h"

namespace countersign::handle {
namespace {

constexpr qsizetype kMaxNameChars = 255;
constexpr qsizetype kMaxUploads = 100;

} // namespace

Result<PolicyRecord> policyOf(const Request& request, const UnderPolicy& named)
{
    return findPolicy(request.store(), request.caller, named.policy, named.tenant);
}

TaskAsker answerWithTask(const Respond<TaskTicket>& respond)
{
    return {[respond](const Result<QString>& task) {
                respond(task.map([](const QString& id) { return TaskTicket{id}; }));
            },
            respond.isAwaited};
}

Result<Nothing> upload(const Request& request, const UploadInput& asked)
{
    const Policy policy = request.store().parsed(TRY(policyOf(request, {asked.policy, asked.tenant})));
    const QString& name = asked.input;
    TRY(name.isEmpty() ? checkRequester(policy, request.caller) : checkPermitted(policy, request.caller));
    TRY(request.store().checkNotPaused(policy.tenant, policy.name));
    return receiveUpload(request, asked, name, policy.tenant, [&](qint64 size) {
        return name.isEmpty() ? Result<>() : checkUpload(policy, name, size);
    });
}

Result<Nothing> receiveUpload(const Request& request, const FilePiece& piece, const QString& name,
                              const QString& tenant, const std::function<Result<>(qint64 size)>& checkSize)
{
    const qint64 offset = std::clamp<qint64>(piece.offset, 0, kMaxFileBytes);
    const qint64 size = std::max(piece.size, offset + request.body.size());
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
        uploads[name] = {piece.file.right(kMaxNameChars), draft};
    }
    const auto content = uploads.value(name).content;
    if (!content || content->file().size() != offset)
        return fail(ErrorCode::Usage, "The pieces of an input arrived out of order.");
    TRY(content->write(request.body));
    return Nothing();
}

Result<> startTask(const Request& request, const StartTask& asked, const Respond<TaskTicket>& respond)
{
    const Uploads uploads = std::exchange(request.peer.uploads, {});
    if (request.body.size() > kMaxScriptBytes)
        return fail(ErrorCode::InputInvalid,
                    QString("A script can be %1 at most.").arg(describeSize(kMaxScriptBytes)));
    const PolicyRecord policy = TRY(policyOf(request, asked));
    return request.executor.runner.start({.requester = request.caller,
                                          .policy = policy,
                                          .narrowing = asked.narrowing,
                                          .scriptName = asked.script.right(kMaxNameChars),
                                          .script = request.body,
                                          .uploads = uploads,
                                          .parameters = asked.params,
                                          .supersedes = asked.supersedes,
                                          .title = asked.title,
                                          .carried = asked.carried},
                                         answerWithTask(respond));
}

Result<> submit(const Request& request, const SubmitFile& asked, const Respond<TaskTicket>& respond)
{
    const Upload file = std::exchange(request.peer.uploads, {}).value({});
    if (!file.content)
        return fail(ErrorCode::Usage, "No file was sent.");
    return request.executor.runner.submit(request.caller, TRY(policyOf(request, asked)), file,
                                          asked.supersedes, asked.title, answerWithTask(respond));
}

Result<TaskView> getTask(const Request& request, const GetTask& asked)
{
    const TaskContext context = TRY(findTask(request.store(), request.caller, asked.id));
    TaskView shown = TRY(view::task(request.store(), request.caller, context));
    if (const LiveSession* open = request.executor.sessions.find(context.task.id)) {
        const Visibility visibility = visibilityOfArtifacts(request.caller, context);
        shown.script
            = QString::fromUtf8(visibility >= Visibility::Requester ? open->transcript.code() : QByteArray());
        shown.standardOutput = QString::fromUtf8(
            isShared(Shares::Output, visibility, context) ? open->transcript.printed() : QByteArray());
    }
    shown.browsing
        = checkSeesSteps(request.caller, context) && request.executor.runner.browserOf(context.task.id);
    return shown;
}

Result<TaskTicket> cancelTask(const Request& request, const CancelTask& asked)
{
    const TaskContext context = TRY(findTask(request.store(), request.caller, asked.id));
    const TaskRecord& task = context.task;
    if (visibilityOfArtifacts(request.caller, context) < Visibility::Requester)
        TRY(requireRole(request.caller, Role::Admin, task.tenant));
    if (task.state != TaskState::Running)
        return fail(ErrorCode::Conflict, "This task has already ended.");
    request.store().commit({"task.cancelled", task.tenant, request.caller.name, {{"task", task.id}}});
    for (const TaskId& run : {task.id, task.rehearsal, task.realRun})
        request.executor.runner.cancel(run);
    return TaskTicket{task.id};
}

} // namespace countersign::handle
