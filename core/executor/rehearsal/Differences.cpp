#include "executor/rehearsal/Differences.h"

namespace countersign {

namespace {

constexpr qint64 kMostCallsCompared = 2000;
constexpr qsizetype kMostOfAKindTold = 4;

QStringList firstFew(const QStringList& sentences)
{
    return sentences.size() <= kMostOfAKindTold
               ? sentences
               : sentences.first(kMostOfAKindTold)
                     << QString("There are %L1 more like that.").arg(sentences.size() - kMostOfAKindTold);
}

/// A call is recorded when it ends, so calls are paired by their first lines and not by their places.
QStringList differingCalls(const Store& store, const TaskRecord& real)
{
    QHash<QString, QList<StepState>> rehearsed;
    for (const JobOutcome& call : store.jobOutcomes(real.rehearsal, kMostCallsCompared))
        rehearsed[call.target] << call.state;
    QStringList sentences;
    for (const JobOutcome& call : store.jobOutcomes(real.id, kMostCallsCompared)) {
        QList<StepState>& states = rehearsed[call.target];
        if (!states.isEmpty() && states.takeFirst() != call.state)
            sentences
                << (call.state == StepState::Done
                        ? QString("The call “%1” succeeded on the real data, but failed in the rehearsal.")
                        : QString("The call “%1” failed on the real data, but succeeded in the rehearsal."))
                       .arg(call.target);
    }
    return firstFew(sentences);
}

QStringList differingFiles(const Store& store, const TaskRecord& real, const TaskRecord& rehearsal)
{
    QStringList sentences;
    for (const ArtifactRecord& file : store.artifactsOfTask(real.id)) {
        const auto standIn = store.artifact(ArtifactRecord::standInFor(file.id));
        if (standIn && file.size == 0 && file.wasInterrupted && !file.isFinished)
            sentences << QString("The real run did not make %1, so that file is empty.").arg(file.name);
        else if (!standIn && file.original.isEmpty() && rehearsal.state != TaskState::Running)
            sentences << QString("Its requester does not know of this %1, which the rehearsal did not make.")
                             .arg(file.name);
    }
    return firstFew(sentences);
}

} // namespace

QStringList differencesFromRehearsal(const Store& store, const TaskRecord& real)
{
    const TaskRecord rehearsal = orEmpty(store.task(real.rehearsal));
    QStringList sentences;
    if (real.state == TaskState::Failed && rehearsal.state != TaskState::Failed)
        sentences << QString("The real run failed, and its rehearsal did not. " + orEmpty(real.error).message)
                         .trimmed();
    else if (real.state == TaskState::Succeeded && rehearsal.state == TaskState::Failed)
        sentences << "The rehearsal failed, and the real run did not.";
    return sentences + differingCalls(store, real) + differingFiles(store, real, rehearsal);
}

} // namespace countersign
