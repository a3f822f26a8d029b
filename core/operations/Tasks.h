#pragma once

#include "api/Tasks.h"
#include "client/Client.h"
#include "platform/File.h"
#include "policy/Contract.h"

#include <QFileInfo>
#include <QMap>

namespace countersign {

struct TaskRequest {
    QString policy;
    QString tenant; ///< Needed only if several of the requester's tenants have a policy of that name.
    QString scriptPath;
    QMap<QString, QString> inputPaths; ///< Or an artifact's id, where no file has that name.
    QJsonObject parameters;
    Narrowing narrowing;
    ArtifactId supersedes; ///< The artifact that this is to make a new version of, if any.
    QString title;
    TaskId resumed;
};

/// Sends a file, a piece at a time, for the connection's next request.
template <std::derived_from<FilePiece> Request>
Result<> upload(Client& client, Request request, const QString& name, const File& file)
{
    request.file = name;
    request.size = file.size();
    for (; request.offset == 0 || request.offset < file.size(); request.offset += kChunkBytes)
        TRY(client.ask(request, TRY(file.readAt(request.offset, kChunkBytes))));
    return {};
}

template <std::derived_from<FilePiece> Request>
Result<> upload(Client& client, const Request& request, const QString& path)
{
    return upload(client, request, QFileInfo(path).fileName(), TRY(File::openToRead(path)));
}

Result<> uploadInput(Client& client, const UnderPolicy& policy, const QString& input, const QString& path);

/// Sends the files and starts the task. Returns its id once its inputs have been accepted.
Result<TaskId> startTask(Client& client, const TaskRequest& request);
/// Brings in a file that was made elsewhere, as the one artifact of a task that runs nothing.
Result<TaskId> submitFile(Client& client, const QString& policy, const QString& tenant, const QString& path,
                          const ArtifactId& supersedes = {}, const QString& title = {});
/// Waits until the task has ended and its artifacts have been checked.
Result<TaskView> awaitTask(Client& client, const TaskId& taskId);

} // namespace countersign
