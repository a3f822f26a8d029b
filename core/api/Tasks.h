#pragma once

#include "api/Artifacts.h"
#include "api/Policies.h"
#include "findings/PreviewContent.h"
#include "policy/Contract.h"

namespace countersign {

// Tasks, and the steps that they take.

struct TaskSummary {
    TaskId task;
    QString tenant;
    QString policy;
    qint64 policyVersion = 0;
    QString requester;
    bool session = false;
    TaskState state = TaskState::Running;
    Time created;
    Time expires;
    std::optional<Time> ended;
    std::optional<qint64> exitCode;
    std::optional<Error> error;
    QString title; ///< Untrusted. Those who may not see it get one from the policy's purpose.
    std::optional<bool> rehearsal; ///< It ran on made-up data. Only reviewers see the real run.

    QString key() const { return task; }
};
DESCRIBE(TaskSummary, task, tenant, policy, policyVersion, requester, session, state, created, expires, ended,
         exitCode, error, title, rehearsal)

struct TaskView : TaskSummary {
    Shares shares = Shares::Nothing;
    bool outputWithheld = false;
    bool erased = false;
    bool browsing = false;
    QString standardOutput;
    QString standardError;
    QString script;
    std::vector<ArtifactView> artifacts;
    std::optional<QString> untrusted; ///< A reminder, if what it printed may quote web pages.
    std::optional<QString> warning;
    std::optional<QStringList> differences; ///< Of a real run from its rehearsal, in sentences.
    std::optional<Digest> image; ///< Its cells'.
};
DESCRIBE_DERIVED(TaskView, TaskSummary, shares, outputWithheld, erased, browsing, standardOutput,
                 standardError, script, artifacts, untrusted, warning, differences, image)
KEY(TaskView::standardOutput, "stdout")
KEY(TaskView::standardError, "stderr")

/// Its body is part of a file, for the connection's next request.
struct FilePiece {
    QString file;
    qint64 offset = 0;
    qint64 size = 0; ///< Of the whole, so that a file that is too large is refused from its first piece.
};
DESCRIBE(FilePiece, file, offset, size)

struct UploadInput : FilePiece {
    static constexpr const char* kName = "task.upload";
    using Reply = Nothing;
    QString policy;
    QString tenant;
    QString input; ///< With none, this is a file to submit.
};
DESCRIBE_DERIVED(UploadInput, FilePiece, policy, tenant, input)

struct UploadSample : FilePiece {
    static constexpr const char* kName = "sample.upload";
    using Reply = Nothing;
};
DESCRIBE_DERIVED(UploadSample, FilePiece)

struct TaskTicket {
    TaskId task;
};
DESCRIBE(TaskTicket, task)

/// What a task takes over from earlier ones.
struct CarriedWork {
    QMap<QString, ArtifactId> artifacts; ///< Approved files, by the input that each is for.
    TaskId resumed; ///< One of the requester's own, whose inputs and files it gets.
};
DESCRIBE(CarriedWork, artifacts, resumed)

/// Its body is the script.
struct StartTask : UnderPolicy {
    static constexpr const char* kName = "task.start";
    using Reply = TaskTicket;
    QString script; ///< Its file's name.
    QJsonObject params;
    Narrowing narrowing;
    ArtifactId supersedes;
    QString title;
    CarriedWork carried;
};
DESCRIBE_DERIVED(StartTask, UnderPolicy, script, params, narrowing, supersedes, title, carried)

struct SubmitFile : UnderPolicy {
    static constexpr const char* kName = "task.submit";
    using Reply = TaskTicket;
    ArtifactId supersedes;
    QString title;
};
DESCRIBE_DERIVED(SubmitFile, UnderPolicy, supersedes, title)

struct GetTask {
    static constexpr const char* kName = "task.get";
    using Reply = TaskView;
    TaskId id;
};
DESCRIBE(GetTask, id)

struct ListTasks {
    static constexpr const char* kName = "task.list";
    using Reply = ListPage<TaskSummary>;
    std::optional<Cursor> after;
    std::optional<QString> since;
    QString search; ///< Words, and any of from:NAME, policy:NAME and is:running, done, failed or preview.
};
DESCRIBE(ListTasks, after, since, search)

struct CancelTask {
    static constexpr const char* kName = "task.cancel";
    using Reply = TaskTicket;
    TaskId id;
};
DESCRIBE(CancelTask, id)

struct StepView {
    StepId id;
    TaskId task;
    qint64 number = 0;
    StepKind kind = StepKind::Call;
    StepState state = StepState::Done;
    qint64 status = 0;
    Time time;
    QString target;

    // Only where its task's output is shared.
    std::optional<QString> action;
    std::optional<QString> detail;
    std::optional<QString> location;
    std::optional<bool> viewable;
    // Of what it kept.
    std::optional<QString> name;
    std::optional<Digest> sha256;
    std::optional<qint64> size;
    // Only for reviewers, and not in lists.
    std::optional<QString> sent;
    std::optional<Outline> outline;
    std::optional<Findings> findings;
};
DESCRIBE(StepView, id, task, number, kind, state, status, time, target, action, detail, location, viewable,
         name, sha256, size, sent, outline, findings)

struct ListSteps {
    static constexpr const char* kName = "step.list";
    using Reply = ListPage<StepView, qint64>;
    TaskId task;
    bool all = false; ///< With what Chromium asked for on its own account.
    std::optional<qint64> after;
};
DESCRIBE(ListSteps, task, all, after)

struct GetStep {
    static constexpr const char* kName = "step.get";
    using Reply = StepView;
    StepId id;
};
DESCRIBE(GetStep, id)

struct WatchBrowser {
    static constexpr const char* kName = "browser.watch";
    using Reply = Picture;
    TaskId task;
    PictureRequest picture;
};
DESCRIBE(WatchBrowser, task, picture)

struct CitedSource {
    QString url;
    Nullable<StepView> step; ///< None if the task never asked for it.
};
DESCRIBE(CitedSource, url, step)

struct InputRow {
    qint64 number = 0;
    QStringList cells;
};
DESCRIBE(InputRow, number, cells)

/// The rows of an input that answer to a report's row.
struct InputEvidence {
    QString name;
    QStringList columns;
    std::vector<InputRow> rows;
    qint64 count = 0;
};
DESCRIBE(InputEvidence, name, columns, rows, count)

struct RowEvidence {
    QStringList columns;
    QStringList cells;
    QString identifier;
    std::vector<CitedSource> sources;
    std::vector<InputEvidence> inputs;
    bool inputsErased = false;
    TaskId task;
    QString requester;
    QString script;
    bool erased = false;
    bool submitted = false;
    Shares shares = Shares::Nothing;
    QString shared; ///< The printed text that went back to the requester.
    RowProof proof;
};
DESCRIBE(RowEvidence, columns, cells, identifier, sources, inputs, inputsErased, task, requester, script,
         erased, submitted, shares, shared, proof)

struct RowInView {
    ArtifactId id;
    qint64 table = 0;
    qint64 row = 0;
};
DESCRIBE(RowInView, id, table, row)

struct GetRowEvidence : RowInView {
    static constexpr const char* kName = "artifact.evidence";
    using Reply = RowEvidence;
};
DESCRIBE_DERIVED(GetRowEvidence, RowInView)

/// The page that has a row's value as it looked, with the key and the value marked.
struct GetEvidencePicture : RowInView {
    static constexpr const char* kName = "artifact.passage";
    using Reply = Picture;
};
DESCRIBE_DERIVED(GetEvidencePicture, RowInView)

} // namespace countersign
