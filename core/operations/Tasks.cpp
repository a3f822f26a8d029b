#include "operations/Tasks.h"

#include "base/Json.h"
#include "platform/File.h"

#include <QFileInfo>

namespace countersign {

Result<> uploadInput(Client& client, const QJsonObject& arguments, const QString& path, const QString& op)
{
    return uploadInput(client, arguments, QFileInfo(path).fileName(), TRY(File::openToRead(path)), op);
}

Result<> uploadInput(Client& client, QJsonObject arguments, const QString& name, const File& file,
                     const QString& op)
{
    arguments["file"] = name;
    arguments["size"] = file.size();
    for (qint64 offset = 0; offset == 0 || offset < file.size(); offset += kChunkBytes) {
        arguments["offset"] = offset;
        const QByteArray chunk = TRY(file.readAt(offset, kChunkBytes));
        TRY(client.call(op, arguments, chunk));
    }
    return {};
}

Result<QString> startTask(Client& client, const TaskRequest& request)
{
    const QByteArray script = TRY(readSmallFile(request.scriptPath, kMaxScriptBytes));
    for (auto input = request.inputPaths.begin(); input != request.inputPaths.end(); ++input)
        TRY(uploadInput(client,
                        {{"policy", request.policy}, {"tenant", request.tenant}, {"input", input.key()}},
                        *input));
    const QJsonObject started = TRY(client.call("task.start",
                                                {{"policy", request.policy},
                                                 {"tenant", request.tenant},
                                                 {"script", QFileInfo(request.scriptPath).fileName()},
                                                 {"params", request.parameters},
                                                 {"supersedes", request.supersedes},
                                                 {"narrowing", request.narrowing.toJson()}},
                                                script));
    return started["task"].toString();
}

Result<QString> submitFile(Client& client, const QString& policy, const QString& tenant, const QString& path,
                           const QString& supersedes)
{
    const QJsonObject under{{"policy", policy}, {"tenant", tenant}, {"supersedes", supersedes}};
    TRY(uploadInput(client, under, path));
    return TRY(client.call("task.submit", under)).value("task").toString();
}

Result<QJsonObject> awaitTask(Client& client, const QString& taskId)
{
    return client.callUntil("task.get", {{"id", taskId}}, [](const QJsonObject& task) {
        const auto isChecking = [](const QJsonObject& artifact) { return artifact["state"] == "checking"; };
        return task["state"] != "running" && std::ranges::none_of(objectsOf(task["artifacts"]), isChecking);
    });
}

} // namespace countersign
