#include "executor/workflow/CarriedInputs.h"

#include <QFileInfo>
#include <QUrl>

namespace countersign {

namespace {

constexpr QLatin1StringView kEarlierFolder("earlier/");

bool admitsMoreReviewers(const Policy& terms, const Policy& than)
{
    return !than.reviewers.isEmpty()
           && (terms.reviewers.isEmpty() || std::ranges::any_of(terms.reviewers, [&](const QString& name) {
                   return !than.reviewers.contains(name);
               }));
}

/// An approval let the file go to one place. It did not show it to its requester, to other reviewers or to
/// the web.
Result<> checkKeepsItsGuard(const ArtifactCase& earlier, const Policy& terms, const Principal& requester)
{
    const auto refuse = [&](const QString& why) {
        return fail(ErrorCode::TaskNotPermitted,
                    QString("%1 cannot be an input under \"%2\": %3.")
                        .arg(ArtifactRecord::knownAs(earlier.artifact.id), terms.name, why));
    };
    const TaskContext& made = earlier.context;
    const bool isKeptFromThem = earlier.visibility != Visibility::Reviewer
                                && (made.task.isRehearsal() || made.shares() == Shares::Nothing);
    if (isKeptFromThem && (terms.execution.shares != Shares::Nothing || reviewsUnder(terms, requester)))
        return refuse("its content is not shared with you, and this policy would show it to you");
    if (admitsMoreReviewers(terms, made.current) || admitsMoreReviewers(terms, made.contract.terms()))
        return refuse("this policy has reviewers who may not see it");
    if (made.classification() > terms.classification && terms.network.isOpen())
        return refuse(QString("it is %1, and this policy lets tasks reach the network")
                          .arg(nameOf(made.classification())));
    return {};
}

Result<Upload> approvedInput(const CachedStore& store, const Principal& requester, const ArtifactId& id,
                             const Policy& terms)
{
    const ArtifactCase earlier = TRY(findArtifact(store, requester, id));
    if (earlier.visibility < Visibility::Requester || earlier.artifact.tenant != terms.tenant)
        return noSuch("file", id);
    if (earlier.artifact.state != ArtifactState::Approved)
        return fail(ErrorCode::ArtifactState, QString("%1 is %2, and only an approved file can be an input. "
                                                      "To go on with your own work, resume its task.")
                                                  .arg(id, nameOf(earlier.artifact.state)));
    TRY(checkKeepsItsGuard(earlier, terms, requester));
    // Where a reviewer sent a copy in its place, that is what was approved.
    ArtifactRecord file = referenced(store.artifact(ArtifactRecord::knownAs(earlier.artifact.id)));
    while (const auto copy
           = file.state == ArtifactState::Superseded ? store.newVersionOf(file.id) : std::nullopt)
        file = *copy;
    return Upload{earlier.artifact.name, nullptr, file.digest, file.id, earlier.context.classification()};
}

/// What the requester did not send is read again from where it came, so that the same values are guarded.
Result<> addResumedInputs(const CachedStore& store, const TaskOrder& order, const Policy& terms,
                          Uploads& uploads)
{
    const TaskRecord earlier = TRY(findResumable(store, order)).task;
    for (const InputRecord& input : earlier.inputs) {
        const InputRule* rule = terms.input(input.name);
        if (!rule || !rule->source.isEmpty() || (input.wasUploaded() && uploads.contains(input.name)))
            continue;
        if (uploads.contains(input.name))
            return fail(
                ErrorCode::InputInvalid,
                QString("A resumed task reads \"%1\" from where the earlier one did, so leave it out.")
                    .arg(input.name));
        if (!input.path.isEmpty())
            uploads[input.name] = {input.path};
        else if (!input.artifact.isEmpty())
            uploads[input.name] = TRY(approvedInput(store, order.requester, input.artifact, terms));
        else if (earlier.erased == Erased::Nothing)
            uploads[input.name] = {input.fileName, nullptr, input.original};
        else
            return fail(ErrorCode::InputInvalid,
                        QString("That task's input \"%1\" has been erased. Send it again.").arg(input.name));
    }
    return {};
}

} // namespace

Result<Uploads> withCarriedInputs(const CachedStore& store, const TaskOrder& order, const Policy& terms)
{
    Uploads uploads = order.uploads;
    for (const auto& [name, id] : order.carried.artifacts.asKeyValueRange())
        uploads[name] = TRY(approvedInput(store, order.requester, id, terms));
    if (!order.carried.resumed.isEmpty())
        TRY(addResumedInputs(store, order, terms, uploads));
    return uploads;
}

Result<TaskContext> findResumable(const CachedStore& store, const TaskOrder& order)
{
    TaskContext earlier = TRY(findTask(store, order.requester, order.carried.resumed));
    const TaskRecord& task = earlier.task;
    if (task.requesterId != order.requester.id || task.isRealRun() || task.comparison)
        return noSuch("task of yours that ran code", order.carried.resumed);
    if (task.tenant != order.policy.tenant || task.policy != order.policy.name)
        return fail(ErrorCode::TaskNotPermitted,
                    QString("That task can be resumed only under the policy %1.").arg(task.policy));
    if (task.state == TaskState::Running)
        return fail(ErrorCode::Conflict, "That task is still open. Go on using it, or end it first.");
    return earlier;
}

std::vector<InputRecord> filesToResume(const CachedStore& store, const TaskId& task)
{
    std::vector<ArtifactRecord> files = store.artifactsOfTask(task);
    std::ranges::stable_sort(files, {}, &ArtifactRecord::created);
    QMap<QString, InputRecord> latest;
    for (const ArtifactRecord& file : files) {
        const bool leaks = std::ranges::any_of(blockingCodesOf(file.inspection.findings),
                                               [](const QString& code) { return code.startsWith("leak."); });
        // One that is yet to be checked may leak too, but no more than the task that made it could.
        if (!leaks && file.state != ArtifactState::Deleted && file.original.isEmpty()
            && isPlainFileName(file.name))
            latest[file.name]
                = {kEarlierFolder + file.name, kEarlierFolder + file.name, file.digest, file.digest};
    }
    return {latest.cbegin(), latest.cend()};
}

bool isEarlierFile(const InputRecord& input)
{
    return input.name.startsWith(kEarlierFolder);
}

Result<> traceDeliveredInputs(const CachedStore& store, TaskRecord& task)
{
    for (InputRecord& input : task.inputs) {
        const QString address = QUrl::fromLocalFile(input.path).toString(QUrl::FullyEncoded);
        for (const DeliveryRecord& delivery :
             input.path.isEmpty() ? std::vector<DeliveryRecord>() : store.deliveriesTo(address)) {
            if (!delivery.hasLeft() || delivery.tenant != task.tenant || delivery.digest != input.original)
                continue;
            const ArtifactRecord file = referenced(store.artifact(delivery.artifact));
            // A name with an id in it was chosen with care.
            const auto later = QFileInfo(input.path).fileName() == file.name
                                   ? store.laterDeliveryLike(delivery, file.name)
                                   : std::nullopt;
            if (later)
                return fail(
                    ErrorCode::InputInvalid,
                    QString(
                        "The input \"%1\" is out of date: a newer %2 has been delivered beside it, as %3. "
                        "Give that one by its id, %4, or move the old file away.")
                        .arg(input.name, file.name, QUrl(later->destination).fileName(), later->artifact));
            input.artifact = file.id;
            input.classification = store.context(file.task).classification();
        }
    }
    return {};
}

} // namespace countersign
