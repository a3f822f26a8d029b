#include "tasks/TaskWords.h"

#include "base/Tr.h"
#include "base/Units.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

StateWords standingOfTask(const TaskSummary& task)
{
    if (task.error && (task.error->code == ErrorCode::Cancelled || task.error->code == ErrorCode::TaskPaused))
        return {Tr::tr("Stopped"), Tone::Muted};
    return wordsFor(task.state);
}

QString whyTaskFailed(const TaskView& task)
{
    constexpr qsizetype kMaxQuotedChars = 300;
    if (task.state != TaskState::Failed)
        return {};
    if (!task.error) {
        const QString last = task.standardError.trimmed().section('\n', -1).left(kMaxQuotedChars);
        return last.isEmpty() ? Tr::tr("Its code stopped with an error.")
                              : Tr::tr("Its code stopped with an error, and last said: %1").arg(last);
    }
    switch (task.error->code) {
    case ErrorCode::Cancelled:
        return Tr::tr("It was stopped before it finished.");
    case ErrorCode::TaskPaused:
        return Tr::tr("It was stopped when work under its policy was paused.");
    case ErrorCode::TaskExpired:
        return Tr::tr("It had not finished when its time was up.");
    case ErrorCode::LimitTime:
        return Tr::tr("It took longer than its policy allows.");
    case ErrorCode::LimitMemory:
        return Tr::tr("It needed more memory than its policy allows.");
    case ErrorCode::LimitProcesses:
        return Tr::tr("It started more programs than its policy allows.");
    case ErrorCode::CellUnavailable:
        return Tr::tr("No sandbox could be made for it, so nothing ran. An operator can find out why.");
    case ErrorCode::CellFailed:
        return Tr::tr("Its sandbox stopped unexpectedly.");
    default:
        return task.error->message;
    }
}

QString whyTaskIsBlank(const TaskView& task)
{
    if (task.erased)
        return Tr::tr("This was erased, since its policy keeps it no longer.");
    return task.outputWithheld ? Tr::tr("This is not shared with you.") : Tr::tr("There is nothing to show.");
}

StateWords standingOfFile(const ArtifactView& file)
{
    return file.state == ArtifactState::Approved && !file.deliveries.empty()
               ? wordsFor(file.deliveries.back().state)
               : wordsFor(file.state);
}

QString detailOfFile(const ArtifactView& file)
{
    QStringList parts{plainType(file.mediaType), describeSize(file.size)};
    if (file.original)
        parts.prepend(Tr::tr("A copy"));
    if (file.state == ArtifactState::Quarantined)
        parts << plainFindings(blockingCodesOf(file.findings));
    else if (file.proof)
        parts << Tr::tr("%L1 of %L2 rows proven").arg(file.proof->proven).arg(file.proof->rows);
    parts.removeAll(QString());
    return parts.join(" · ");
}

} // namespace countersign::ui
