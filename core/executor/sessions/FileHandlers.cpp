#include "base/Json.h"
#include "base/Units.h"
#include "executor/handlers/Handlers.h"
#include "executor/sessions/SessionCase.h"
#include "executor/workflow/Mails.h"
#include "executor/workflow/Versions.h"

#include <QFileInfo>

#include <future>

namespace countersign::handle {
namespace {

constexpr qsizetype kMaxPathChars = 1024;
constexpr Duration kReadPatience = 1min;

Result<QString> checkedPath(QString path)
{
    if (path.isEmpty() || path.size() > kMaxPathChars || path.contains(QChar::Null))
        return fail(
            ErrorCode::Usage,
            QString("Give a path of 1 to %L1 characters, such as outputs/report.csv.").arg(kMaxPathChars));
    return path;
}

/// A cell chooses its reasons, so they are shared as printed text is.
Result<> problemIn(const Frame& reply, const QString& path, Shares shares)
{
    if (!reply.header.contains("problem"))
        return {};
    if (shares < Shares::Output)
        return fail(ErrorCode::InputInvalid, path + ": this failed. The policy does not share why.");
    return fail(reply.header["missing"].toBool() ? ErrorCode::NotFound : ErrorCode::InputInvalid,
                QString("%1: %2.").arg(path, reply.text("problem").left(kKiB)));
}

Result<> checkSharedFor(FileAction action, Shares shares)
{
    if (action == FileAction::Read)
        return checkShares(shares, Shares::Files, "read a file");
    if (action == FileAction::List)
        return checkShares(shares, Shares::Output, "list files");
    return {};
}

/// Only the fields that were asked for are passed on.
Frame answerTo(FileAction action, const Frame& reply)
{
    if (action == FileAction::Read)
        return {{{"size", reply.number("size")}}, reply.body.left(kChunkBytes)};
    if (action != FileAction::List)
        return {};
    FolderListing listing{.total = reply.number("total")};
    for (const QJsonObject& entry : objectsOf(reply.header["entries"]))
        listing.entries.push_back(
            {entry["name"].toString(), entry["folder"].toBool(), entry["size"].toInteger()});
    return toFrame(listing);
}

/// `version` is what the cell said of the file with its last piece. It refuses one that is being written.
Result<Frame> takePiece(CellRpc& cell, const QString& path, qint64 offset, const QString& version)
{
    const auto reply = std::make_shared<std::promise<Result<Frame>>>();
    auto coming = reply->get_future();
    cell.order({{{"action", "take"}, {"path", path}, {"offset", offset}, {"version", version}}},
               [reply](const Result<Frame>& frame) { reply->set_value(frame); });
    if (coming.wait_for(kReadPatience) != std::future_status::ready)
        return fail(ErrorCode::CellFailed, "The session's cell does not answer.");
    return coming.get();
}

Result<StoredOutput> collect(CellRpc& cell, const QString& path, const LiveTask& live, Shares shares,
                             const std::stop_token& stop)
{
    const auto draft = TRY(live.blobs.draft());
    OutputState state = OutputState::Finished;
    QString version;
    for (qint64 last = kChunkBytes; last == kChunkBytes;) {
        const Frame piece = TRY(takePiece(cell, path, draft->file().size(), version));
        TRY(problemIn(piece, path, shares));
        last = piece.body.size();
        version = piece.text("version").left(kKiB);
        state = outputStateIn(piece.header);
        if (draft->file().size() + last > live.terms.execution.disk)
            return fail(ErrorCode::LimitDisk, QString("%1 is larger than the task's disk limit of %2.")
                                                  .arg(path, describeSize(live.terms.execution.disk)));
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "The executor is stopping.");
        TRY(draft->write(piece.body));
    }
    const Digest digest = TRY(draft->finish());
    return readiedToMail({QFileInfo(path).fileName(), digest, draft->file().size(), state}, live.terms,
                         live.blobs);
}

Result<> checkHandIn(const CachedStore& store, const TaskContext& context, const QString& name,
                     const QString& supersedes)
{
    const Principal requester = referenced(store.principal(context.task.requesterId));
    TRY(checkRequester(context.current, requester));
    TRY(context.unpaused);
    if (context.task.state != TaskState::Running)
        return Failure(endOfSession(context.task.error));
    if (const Policy& terms = context.contract.terms(); !terms.ruleForFile(name)) {
        QStringList declared;
        for (const ArtifactRule& rule : terms.artifacts) {
            if (!rule.changes && !rule.isForCalls())
                declared << rule.file;
        }
        return fail(ErrorCode::TaskNotPermitted,
                    QString("The policy takes no file named \"%1\". It takes: %2.")
                        .arg(name, declared.isEmpty() ? "none" : declared.join(", ")));
    }
    if (std::ssize(store.artifactsOfTask(context.task.id)) >= kMaxOutputFiles)
        return fail(ErrorCode::LimitOutput,
                    QString("A session can submit %1 at most.").arg(counted(kMaxOutputFiles, "file")));
    return checkSupersedable(store, requester, context.currentVersion, supersedes, name,
                             context.task.isRehearsal());
}

/// Every piece is a step, or a requester could move a file's later parts unseen. `said` is called on any
/// thread.
Result<> orderFileAction(LiveSession& session, const TouchFile& wish, const QByteArray& piece,
                         const std::function<void(const Result<Frame>&)>& said)
{
    const StepRecord step = TRY(session.transcript.beginFile(nameOf(wish.action), wish.path, wish.offset));
    session.cell->order(
        {{{"action", nameOf(wish.action)}, {"path", wish.path}, {"offset", wish.offset}, {"size", wish.size}},
         piece},
        [=, live = session.live](const Result<Frame>& reply) {
            live->endStep(step, reply.and_then([&](const Frame& frame) {
                return problemIn(frame, wish.path, Shares::Output);
            }));
            said(reply);
        });
    return {};
}

/// Fetches the file, and leaves the session's transcript so far in `soFar`.
Runner::StoreWork collecting(const LiveSession& session, const QString& path, Shares shares,
                             const std::shared_ptr<TaskRecord>& soFar)
{
    return [=, live = session.live, cell = session.cell, code = session.transcript.code(),
            printed = session.transcript.printed()](const Blobs&,
                                                    const std::stop_token& stop) -> Result<StoredOutput> {
        soFar->script = TRY(live->blobs.put(code));
        soFar->standardOutput = TRY(live->blobs.put(printed));
        return collect(*cell, path, *live, shares, stop);
    };
}

/// The real run's file takes the id that the rehearsal's was given.
CallMirror::Call handingInAgain(Executor& executor, const QString& path, const ArtifactId& supersedes,
                                const ArtifactId& id)
{
    return [=, &executor](LiveSession& real, const CallMirror::Done& done) {
        const auto soFar = std::make_shared<TaskRecord>(real.live->task);
        const Result<StepRecord> step = real.transcript.beginFile("submit", path);
        const auto record = [=, &executor](const StoredOutput& file) -> Result<> {
            if (const TaskRecord now = referenced(executor.store.task(soFar->id));
                now.state != TaskState::Running)
                return Failure(endOfSession(now.error));
            executor.runner.handIn(*soFar, file, supersedes, id);
            return {};
        };
        executor.runner.storeRealFile(soFar->tenant, collecting(real, path, Shares::Output, soFar), record,
                                      [=, &executor, live = real.live](const Result<>& made) {
                                          if (step)
                                              live->endStep(*step, made);
                                          executor.runner.noteMissing(soFar->id, id);
                                          done();
                                      });
    };
}

} // namespace

Result<> touchFile(const Request& request, const TouchFile& asked, const Respond<Frame>& respond)
{
    const SessionCase subject = TRY(SessionCase::of(request, asked.task, "code"));
    const FileAction action = asked.action;
    const QString path = TRY(checkedPath(asked.path));
    const qint64 offset = std::clamp<qint64>(asked.offset, 0, kMaxFileBytes);
    TRY(checkSharedFor(action, subject.shares()));
    if (request.body.size() > kChunkBytes)
        return fail(ErrorCode::Usage, "A file is sent a mebibyte at a time.");

    const TouchFile wish{{}, action, path, offset, asked.size};
    TRY(orderFileAction(subject.session(), wish, request.body,
                        [=, reply = subject.reply(respond)](const Result<Frame>& said) {
                            reply([=](Shares shares) -> Result<Frame> {
                                TRY(checkSharedFor(action, shares));
                                TRY(problemIn(TRY(said), path, shares));
                                return answerTo(action, *said);
                            });
                        }));
    if (action == FileAction::Write || action == FileAction::Remove)
        subject.mirror()(
            [wish, piece = request.body](LiveSession& real, const CallMirror::Done& done) {
                if (!orderFileAction(real, wish, piece, [done](const Result<Frame>&) { done(); }))
                    done();
            },
            request.body.size());
    return {};
}

Result<> handInFile(const Request& request, const HandInFile& asked, const Respond<HandedIn>& respond)
{
    const SessionCase subject = TRY(SessionCase::of(request, asked.task, "code"));
    const QString path = TRY(checkedPath(asked.path));
    const ArtifactId supersedes = asked.supersedes;
    TRY(checkHandIn(request.store(), subject.context(), QFileInfo(path).fileName(), supersedes));
    TRY(request.executor.runner.checkRoom(subject.context().task.tenant));

    LiveSession& session = subject.session();
    const auto live = session.live;
    const StepRecord step = TRY(session.transcript.beginFile("submit", path));
    const auto soFar = std::make_shared<TaskRecord>(live->task);
    const auto record = [=, &executor = request.executor](const StoredOutput& file) -> Result<HandedIn> {
        TRY(checkHandIn(executor.store, executor.store.context(soFar->id), file.name, supersedes));
        return HandedIn{ArtifactRecord::knownAs(executor.runner.handIn(*soFar, file, supersedes).id)};
    };
    const auto done
        = [=, &executor = request.executor, mirror = subject.mirror()](const Result<HandedIn>& made) {
              live->endStep(step, outcomeOf(made));
              respond(made);
              if (!made || !soFar->isRehearsal())
                  return;
              if (executor.sessions.find(soFar->realRun))
                  mirror(handingInAgain(executor, path, supersedes, made->artifact), 0);
              else
                  executor.runner.noteMissing(soFar->realRun);
          };
    return request.executor.runner.storeFile(
        live->task.tenant, collecting(session, path, subject.shares(), soFar), record, done);
}

} // namespace countersign::handle
