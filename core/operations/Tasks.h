#pragma once

#include "client/Client.h"
#include "platform/File.h"
#include "policy/Contract.h"

#include <QMap>

namespace countersign {

struct TaskRequest {
    QString policy;
    QString tenant; ///< Needed only if several of the requester's tenants have a policy of that name.
    QString scriptPath;
    QMap<QString, QString> inputPaths;
    QJsonObject parameters;
    Narrowing narrowing;
    QString supersedes; ///< The artifact that this is to make a new version of, if any.
};

/// Sends a file for the session's next request. `arguments` name the policy, its tenant and the input.
Result<> uploadInput(Client& client, const QJsonObject& arguments, const QString& path,
                     const QString& op = "task.upload");
Result<> uploadInput(Client& client, QJsonObject arguments, const QString& name, const File& file,
                     const QString& op = "task.upload");

/// Sends the files and starts the task. Returns its id once its inputs have been accepted.
Result<QString> startTask(Client& client, const TaskRequest& request);
/// Brings in a file that was made elsewhere, as the one artifact of a task that runs nothing.
Result<QString> submitFile(Client& client, const QString& policy, const QString& tenant, const QString& path,
                           const QString& supersedes = {});
/// Waits until the task has ended and its artifacts have been checked.
Result<QJsonObject> awaitTask(Client& client, const QString& taskId);

} // namespace countersign
