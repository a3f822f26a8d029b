#pragma once

#include "base/Digest.h"
#include "base/Ids.h"
#include "base/States.h"
#include "base/Time.h"
#include "comparison/Comparison.h"
#include "findings/Inspection.h"
#include "policy/FindingException.h"
#include "store/Database.h"

namespace countersign {

constexpr qint64 kMaxSteps = 20'000;

/// One thing that a task did, for its timeline. Its text comes from a cell or a server.
struct StepRecord {
    StepId id;
    QString tenant;
    TaskId task;
    qint64 number = 0; ///< From 1, in the order in which they began.
    StepKind kind = StepKind::Call;
    QString action; ///< A request's method, or the call's name.
    QString target; ///< An address, or a part of a page.
    QString sent; ///< What else the task said, before any credential was added.
    StepState state = StepState::Done;
    QString detail;
    qint64 status = 0; ///< 0 unless a whole answer came.
    QString location; ///< Where a redirect leads, or where the browser then was.
    QString name; ///< Of what was kept: a snapshot, a download or a picture.
    Digest digest;
    qint64 size = 0;
    bool isText = false;
    std::optional<Inspection> inspection; ///< A download's.
    QString contentType; ///< As the server gave it.
    bool isByBrowser = false;
    Time created;

    bool staysInside() const { return kind == StepKind::Job || kind == StepKind::File; }
    bool hasContent() const { return size > 0; }
    bool isSource() const { return kind == StepKind::Request || kind == StepKind::Download; }
};
DESCRIBE(StepRecord, id, tenant, task, number, kind, action, target, sent, state, detail, status, location,
         name, digest, size, isText, inspection, contentType, isByBrowser, created)
KEY(StepRecord::digest, "sha256")

/// How one of a session's calls ended.
struct JobOutcome {
    QString target; ///< Its first line.
    StepState state = StepState::Done;
};
DESCRIBE(JobOutcome, target, state)

/// A request to the administrators to allow an address that was refused. It changes nothing by itself.
struct AskRecord {
    AskId id;
    QString tenant;
    TaskId task;
    QString policy;
    QString address; ///< With its method. Or the exception, in words.
    QString askerId;
    QString asker;
    QString reason;
    QString closedBy; ///< Empty while it is open.
    QString answer;
    Time created;
    std::optional<WantedException> exception;
};
DESCRIBE(AskRecord, id, tenant, task, policy, address, askerId, asker, reason, closedBy, answer, created,
         exception)

/// A comparison that someone has saved. It holds no authority: each run is a new request of its owner's.
struct ComparisonRecord {
    QString id;
    QString tenant;
    QString name;
    QString ownerId;
    Comparison settings;
    Duration every{}; ///< Zero unless it is scheduled.
    Time due;
    TaskId lastTask;
    QString problem; ///< Why its last scheduled run did not start, if it did not.
    Time created;
};
DESCRIBE(ComparisonRecord, id, tenant, name, ownerId, settings, every, due, lastTask, problem, created)

} // namespace countersign
