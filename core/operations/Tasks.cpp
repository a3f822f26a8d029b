#include "operations/Tasks.h"

#include "platform/File.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace countersign {

Result<> uploadInput(Client& client, const UnderPolicy& policy, const QString& input, const QString& path)
{
    return upload(client, UploadInput{{}, policy.policy, policy.tenant, input}, path);
}

Result<TaskId> startTask(Client& client, const TaskRequest& request)
{
    const QByteArray script = TRY(readSmallFile(request.scriptPath, kMaxScriptBytes));
    const UnderPolicy policy{request.policy, request.tenant};
    static const QRegularExpression artifactId(R"(\Aart-[0-9a-f]+\z)");
    CarriedWork carried{.resumed = request.resumed};
    for (const auto& [input, path] : request.inputPaths.asKeyValueRange()) {
        if (path.contains(artifactId) && !QFileInfo::exists(path))
            carried.artifacts[input] = path;
        else
            TRY(uploadInput(client, policy, input, path));
    }

    const StartTask start{policy,
                          QFileInfo(request.scriptPath).fileName(),
                          request.parameters,
                          request.narrowing,
                          request.supersedes,
                          request.title,
                          carried};
    return TRY(client.ask(start, script)).task;
}

Result<TaskId> submitFile(Client& client, const QString& policy, const QString& tenant, const QString& path,
                          const ArtifactId& supersedes, const QString& title)
{
    const UnderPolicy under{policy, tenant};
    TRY(uploadInput(client, under, {}, path));
    return TRY(client.ask(SubmitFile{under, supersedes, title})).task;
}

Result<TaskView> awaitTask(Client& client, const TaskId& taskId)
{
    return client.askUntil(GetTask{taskId}, [](const TaskView& task) {
        return task.state != TaskState::Running
               && std::ranges::count(task.artifacts, ArtifactState::Checking, &ArtifactView::state) == 0;
    });
}

} // namespace countersign
