#pragma once

#include "api/JobOrder.h"
#include "api/Tasks.h"

namespace countersign {

// Tasks that stay open between calls, as their requesters use them.

struct GivenColumn {
    QString name;
    ColumnKind type = ColumnKind::Text;
    bool confidential = false;
};
DESCRIBE(GivenColumn, name, type, confidential)

/// A file in a cell's inputs folder.
struct GivenInput {
    QString path;
    bool madeUp = false;
    std::vector<GivenColumn> columns;
};
DESCRIBE(GivenInput, path, madeUp, columns)

struct SessionView {
    TaskId task;
    QString policy;
    TaskState state = TaskState::Running;
    QJsonObject label;
    Time created;
    Time expires;
    std::optional<Time> ended;
    std::optional<Error> error; ///< Why it ended, unless its requester closed it.
    bool rehearsal = false;
    std::vector<GivenInput> inputs; ///< Only as it opens.
};
DESCRIBE(SessionView, task, policy, state, label, created, expires, ended, error, rehearsal, inputs)

/// A session is likely to follow, so cells are made ready.
struct PrepareSessions : UnderPolicy {
    static constexpr const char* kName = "session.prepare";
    using Reply = Nothing;
};
DESCRIBE_DERIVED(PrepareSessions, UnderPolicy)

struct OpenSession : UnderPolicy {
    static constexpr const char* kName = "session.open";
    using Reply = SessionView;
    QString tool = "code"; ///< What it cannot do without.
    Narrowing narrowing;
    QJsonObject params;
    QMap<QString, QString> paths; ///< Of inputs that the executor is to read from a granted folder.
    QJsonObject label; ///< For its requester to know it by.
    QString title;
    CarriedWork carried;
};
DESCRIBE_DERIVED(OpenSession, UnderPolicy, tool, narrowing, params, paths, label, title, carried)

struct GetSession {
    static constexpr const char* kName = "session.get";
    using Reply = SessionView;
    TaskId task;
};
DESCRIBE(GetSession, task)

struct ListSessions {
    static constexpr const char* kName = "session.list";
    using Reply = ListPage<SessionView>;
    bool open = false;
    std::optional<Cursor> after;
};
DESCRIBE(ListSessions, open, after)

struct CloseSession {
    static constexpr const char* kName = "session.close";
    using Reply = SessionView;
    TaskId task;
};
DESCRIBE(CloseSession, task)

struct JobWait {
    TaskId task;
    Duration patience{};
    bool stream = false; ///< It ends as soon as more has been printed.
    // How much of each stream the caller has already.
    qint64 outputFrom = 0;
    qint64 errorsFrom = 0;
};
DESCRIBE(JobWait, task, patience, stream, outputFrom, errorsFrom)

/// Its body is the code.
struct RunJob : JobWait {
    static constexpr const char* kName = "session.run";
    using Reply = JobNews;
    Language language = Language::Python;
    bool background = false;
    bool fresh = false;
};
DESCRIBE_DERIVED(RunJob, JobWait, language, background, fresh)

struct AwaitJob : JobWait {
    static constexpr const char* kName = "session.job";
    using Reply = JobNews;
    qint64 job = 0;
};
DESCRIBE_DERIVED(AwaitJob, JobWait, job)

struct InterruptJob {
    static constexpr const char* kName = "session.interrupt";
    using Reply = Nothing;
    TaskId task;
    qint64 job = 0;
};
DESCRIBE(InterruptJob, task, job)

enum class FileAction : std::uint8_t { Write, Read, List, Remove };
constexpr auto namesOf(FileAction)
{
    return std::array{"write", "read", "list", "remove"};
}

struct FolderEntry {
    QString name;
    bool folder = false;
    qint64 size = 0;
};
DESCRIBE(FolderEntry, name, folder, size)

struct FolderListing {
    std::vector<FolderEntry> entries;
    qint64 total = 0;
};
DESCRIBE(FolderListing, entries, total)

/// A piece to write is its body. The reply is a piece that was read, with the file's `size`, or a
/// FolderListing.
struct TouchFile {
    static constexpr const char* kName = "session.file";
    using Reply = Frame;
    TaskId task;
    FileAction action = FileAction::Read;
    QString path;
    qint64 offset = 0;
    qint64 size = 0;
};
DESCRIBE(TouchFile, task, action, path, offset, size)

struct HandedIn {
    ArtifactId artifact;
};
DESCRIBE(HandedIn, artifact)

struct HandInFile {
    static constexpr const char* kName = "session.submit";
    using Reply = HandedIn;
    TaskId task;
    QString path;
    ArtifactId supersedes;
};
DESCRIBE(HandInFile, task, path, supersedes)

/// The order and its reply are the browser cell's own.
struct Browse {
    static constexpr const char* kName = "session.browse";
    using Reply = Frame;
    TaskId task;
    QJsonObject order;
};
DESCRIBE(Browse, task, order)

/// The bodies, both ways, are the DevTools protocol.
struct Automate {
    static constexpr const char* kName = "session.automate";
    using Reply = Frame;
    TaskId task;
    QString stream;
    QString verb;
};
DESCRIBE(Automate, task, stream, verb)

} // namespace countersign
