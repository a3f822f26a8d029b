#pragma once

#include "api/Tasks.h"
#include "executor/access/Access.h"
#include "executor/workflow/Inputs.h"

namespace countersign {

struct TaskOrder {
    Principal requester;
    PolicyRecord policy;
    Narrowing narrowing;
    TaskKind kind = TaskKind::Script;
    QString scriptName;
    QByteArray script;
    Uploads uploads;
    QJsonObject parameters;
    QString supersedes;
    QJsonObject label;
    QString tool = "code"; ///< What it cannot do without. A session may be for the browser alone.
    std::optional<ComparisonJob> comparison; ///< In the place of a script.
    QString title; ///< As its requester gave it, if they did.
    CarriedWork carried;
};

/// One task, or a rehearsal and then its real run. So the requester sees the first, and reviewers the last.
using Runs = std::vector<TaskRecord>;

/// An order that has been found to be allowed, with all that a worker needs to store its script and inputs.
struct TaskPlan {
    TaskRecord task;
    Contract contract;
    QByteArray script;
    InputOrder inputs;
    bool isRehearsed = false;
    // What the rehearsal has in place of the task's own.
    std::vector<InputRecord> earlierStandIns;
    ArtifactId supersededStandIn;

    static Result<TaskPlan> of(const CachedStore& store, Outbound& outbound, const TaskOrder& order);
    /// Slow.
    Result<Runs> prepare(const Blobs& blobs, const std::stop_token& stop) const;
};

} // namespace countersign
