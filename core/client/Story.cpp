#include "client/Story.h"

#include "base/Json.h"
#include "base/Text.h"

#include <QMap>
#include <QRegularExpression>

namespace countersign {

namespace {

/// A field's name stands in braces. A part in square brackets is left out if its field is empty or 0.
const QMap<QString, QString>& sentencesOfEvents()
{
    static const QMap<QString, QString> sentences{
        {"task.started", "{actor} asked for a task under {policy}, version {version}."},
        {"task.submitted", "{actor} brought in a file."},
        {"task.recorded",
         "The task's steps were recorded: {steps}[, refused: {refused}][, withheld: {withheld}]."},
        {"task.retried", "The task was tried again."},
        {"task.cancelled", "{actor} stopped the task."},
        {"task.succeeded", "The task ended well."},
        {"task.failed", "The task failed[, with {code}]."},
        {"task.inputs_erased", "The task's inputs were erased."},
        {"task.erased", "The task's code, output and snapshots were erased."},
        {"artifact.checked", "The file was checked. Its state: {state}[. Its findings: {findings}]."},
        {"artifact.copied", "{actor} made a clean copy of {original}."},
        {"artifact.proposed", "{actor} proposed changes from {report}."},
        {"artifact.approved", "{actor} approved the file for {effect}."},
        {"artifact.rejected", "{actor} rejected the file."},
        {"artifact.returned", "{actor} returned the file to its requester."},
        {"artifact.superseded", "{actor} made a new version of the file, in {by}."},
        {"artifact.revoked", "{actor} revoked the file's approvals."},
        {"artifact.released", "{actor} released the file from quarantine."},
        {"artifact.deleted", "{actor} deleted the file's content."},
        {"artifact.expired", "The file's content was erased, at the end of its keep."},
        {"artifact.held", "{actor} barred the file's deletion."},
        {"artifact.unheld", "{actor} lifted the bar on the file's deletion."},
        {"delivery.waiting", "The delivery waited, for more approvals or for its hold to end."},
        {"delivery.sending", "The approvals were checked again, and sending began."},
        {"delivery.accepted", "The receiver said that it had the file."},
        {"delivery.verified", "The delivery was read back from the receiver."},
        {"delivery.uncertain", "The delivery's outcome became uncertain."},
        {"delivery.failed", "The delivery failed."},
        {"delivery.cancelled", "The delivery was cancelled, with nothing sent."},
        {"delivery.retried", "{actor} had the delivery tried again."},
        {"delivery.marked_arrived", "{actor} signed that the delivery arrived."},
        {"delivery.marked_lost", "{actor} signed that the delivery was lost."},
        {"destination.tested", "{actor} tested {effect}, of {policy}."},
        {"policy.applied", "{actor} applied version {version} of {policy}[, with the gaps {gaps}]."},
        {"policy.replayed", "{actor} tried a draft of {policy} on its recent tasks."},
        {"person.key_replaced", "{actor} replaced the key of {person}."},
        {"person.added", "{actor} gave {person} these roles: {roles}."},
        {"person.removed", "{actor} removed {person}[ as {roles}]."},
        {"agent.added", "{actor} added the agent {agent}."},
        {"agent.removed", "{actor} removed the agent {agent}."},
        {"work.paused", "{actor} paused work[ in {tenant}][ under {policy}]."},
        {"work.resumed", "{actor} resumed work[ in {tenant}][ under {policy}]."},
        {"home.restored", "The home was restored from a backup of {taken}."},
        {"request.refused", "A request[ of {actor}'s] was refused: {request}, with {code}."}};
    return sentences;
}

} // namespace

QString describeEntry(const QJsonObject& entry)
{
    static const QRegularExpression piece(R"(\[([^{]*)\{(\w+)\}([^\]]*)\]|()\{(\w+)\}|[^{\[]+)");
    const QString event = entry["event"].toString();
    const QString plain = capitalised(event).replace('.', ' ').replace('_', ' ') + "[, by {actor}].";
    QString sentence;
    for (const auto& match : piece.globalMatch(sentencesOfEvents().value(event, plain))) {
        const QString field = match.captured(2) + match.captured(5);
        const QJsonValue value = entry[field];
        const QString text = value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString();
        if (field.isEmpty())
            sentence += match.captured();
        else if (!match.hasCaptured(2) || (!text.isEmpty() && value != 0))
            sentence += match.captured(1) + text + match.captured(3);
    }
    return sentence;
}

} // namespace countersign
