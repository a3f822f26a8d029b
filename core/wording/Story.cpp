#include "wording/Story.h"

#include "base/Json.h"
#include "base/Text.h"
#include "base/Tr.h"

#include <QMap>
#include <QRegularExpression>

namespace countersign {

namespace {

/// A field's name stands in braces. A part in square brackets is left out if its field is empty or 0.
const QMap<QString, QString>& sentencesOfEvents()
{
    static const QMap<QString, QString> sentences{
        {"task.started", Tr::tr("{actor} asked for a task under {policy}, version {version}.")},
        {"task.submitted", Tr::tr("{actor} brought in a file.")},
        {"task.calls_began", Tr::tr("{actor} began to call the tools of {connector}, under {policy}.")},
        {"task.recorded",
         Tr::tr("The task's steps were recorded: {steps}[, refused: {refused}][, withheld: {withheld}].")},
        {"task.handed_in", Tr::tr("{actor} submitted a file from the open session.")},
        {"task.retried", Tr::tr("The task was tried again.")},
        {"task.cancelled", Tr::tr("{actor} stopped the task.")},
        {"task.succeeded", Tr::tr("The task ended well.")},
        {"task.failed", Tr::tr("The task failed[, with {code}].")},
        {"task.inputs_erased", Tr::tr("The task's inputs were erased.")},
        {"task.erased", Tr::tr("The task's code, output and snapshots were erased.")},
        {"artifact.checked", Tr::tr("The file was checked. Its state: {state}[. Its findings: {findings}].")},
        {"artifact.copied", Tr::tr("{actor} made a clean copy of {original}.")},
        {"artifact.redacted", Tr::tr("{actor} made a redacted copy of {original}.")},
        {"artifact.settled", Tr::tr("The file was superseded, as {copy} was sent in its place.")},
        {"artifact.proposed", Tr::tr("{actor} proposed changes from {report}.")},
        {"marks.kept", Tr::tr("{actor} marked rows of a file, for their own use.")},
        {"artifact.approved", Tr::tr("{actor} approved the file for {effect}.")},
        {"artifact.rejected", Tr::tr("{actor} rejected the file.")},
        {"artifact.returned", Tr::tr("{actor} returned the file to its requester.")},
        {"artifact.superseded", Tr::tr("{actor} made a new version of the file, in {by}.")},
        {"artifact.revoked", Tr::tr("{actor} revoked the file's approvals.")},
        {"artifact.released", Tr::tr("{actor} released the file from quarantine.")},
        {"artifact.deleted", Tr::tr("{actor} deleted the file's content.")},
        {"artifact.expired", Tr::tr("The file's content was erased, at the end of its keep.")},
        {"artifact.held", Tr::tr("{actor} barred the file's deletion.")},
        {"artifact.unheld", Tr::tr("{actor} lifted the bar on the file's deletion.")},
        {"delivery.asked", Tr::tr("{actor} asked for the file to go to {effect}.")},
        {"delivery.waiting", Tr::tr("The delivery waited, for more approvals or for its hold to end.")},
        {"delivery.sending", Tr::tr("The approvals were checked again, and sending began.")},
        {"delivery.stalled", Tr::tr("The destination stopped answering.")},
        {"delivery.accepted", Tr::tr("The receiver said that it had the file.")},
        {"delivery.verified", Tr::tr("The delivery was read back from the receiver.")},
        {"delivery.uncertain", Tr::tr("The delivery's outcome became uncertain.")},
        {"delivery.failed", Tr::tr("The delivery failed.")},
        {"delivery.cancelled", Tr::tr("The delivery was cancelled, with nothing sent.")},
        {"delivery.retried", Tr::tr("{actor} had the delivery tried again.")},
        {"delivery.marked_arrived", Tr::tr("{actor} signed that the delivery arrived.")},
        {"delivery.marked_lost", Tr::tr("{actor} signed that the delivery was lost.")},
        {"destination.tested", Tr::tr("{actor} tested {effect}, of {policy}.")},
        {"policy.applied", Tr::tr("{actor} applied version {version} of {policy}[, with the gaps {gaps}].")},
        {"policy.replayed", Tr::tr("{actor} tried a draft of {policy} on its recent tasks.")},
        {"person.key_replaced", Tr::tr("The key of {person} was replaced[ by {actor}].")},
        {"principal.security_key_set", Tr::tr("{actor} changed the security key of {person}.")},
        {"person.added", Tr::tr("{person} was given these roles[ by {actor}]: {roles}.")},
        {"person.named", Tr::tr("{actor} gave {person} the display name “{display_name}”.")},
        {"person.unnamed", Tr::tr("{actor} took away the display name of {person}.")},
        {"person.removed", Tr::tr("{actor} removed {person}[ as {roles}].")},
        {"invitation.issued", Tr::tr("{person} was invited[ as {roles}][, by {actor}].")},
        {"invitation.withdrawn", Tr::tr("{actor} withdrew the invitation for {person}.")},
        {"agent.added", Tr::tr("{actor} added the agent {agent}.")},
        {"agent.removed", Tr::tr("{actor} removed the agent {agent}.")},
        {"secret.set", Tr::tr("{actor} set the secret {secret}.")},
        {"secret.removed", Tr::tr("{actor} removed the secret {secret}.")},
        {"secret.renewed", Tr::tr("The secret {secret} was renewed, as its token had expired.")},
        {"tool.found",
         Tr::tr("The tool {tool}, of {connector}, was first seen, and its definition was recorded.")},
        {"tool.changed", Tr::tr("The tool {tool}, of {connector}, was changed by its server.")},
        {"tool.restored", Tr::tr("The tool {tool}, of {connector}, was again as it had been accepted.")},
        {"tool.accepted", Tr::tr("{actor} accepted the new definition of the tool {tool}.")},
        {"connector.sign_in", Tr::tr("{actor} began to sign in to another server.")},
        {"connector.probed",
         Tr::tr("{actor} asked another server for its tools[, with the secret {secret}].")},
        {"tenant.added", Tr::tr("{actor} added the tenant {tenant}.")},
        {"tenant.changed", Tr::tr("{actor} changed the folders or quotas of {tenant}.")},
        {"tenant.grants_dropped",
         Tr::tr("The folders of {tenant} that a team's executor cannot use were dropped.")},
        {"ask.filed", Tr::tr("{actor} asked the administrators to allow an address.")},
        {"ask.exception", Tr::tr("{actor} proposed an exception for {code}.")},
        {"ask.closed", Tr::tr("{actor} closed a request.")},
        {"comparison.due", Tr::tr("A scheduled comparison fell due.")},
        {"backup.begun", Tr::tr("{actor} began a backup.")},
        {"clock.doubted", Tr::tr("The clock came into doubt, so nothing is erased until it is reset.")},
        {"task.fell_short", Tr::tr("The real run did not make a file that its rehearsal made.")},
        {"home.initialised", Tr::tr("{actor} set up Countersign.")},
        {"work.paused", Tr::tr("{actor} paused work[ in {tenant}][ under {policy}].")},
        {"work.resumed", Tr::tr("{actor} resumed work[ in {tenant}][ under {policy}].")},
        {"home.restored",
         Tr::tr(
             "The home was restored from a backup of {taken}[. Later decisions carried over: {decisions}].")},
        {"approvals.voided",
         Tr::tr("A decision could not be stored, so every unspent approval became void.")},
        {"recovery_key.given", Tr::tr("{actor} was given the recovery key.")},
        {"recovery_key.saved", Tr::tr("{actor} saved a copy of the recovery key.")},
        {"recovery_key.renewed", Tr::tr("{actor} renewed the recovery key.")},
        {"request.refused", Tr::tr("A request[ of {actor}'s] was refused: {request}, with {code}.")}};
    return sentences;
}

} // namespace

QString describeEntry(const AuditEntry& entry)
{
    static const QRegularExpression piece(R"(\[([^{]*)\{(\w+)\}([^\]]*)\]|()\{(\w+)\}|[^{\[]+)");
    const QString event = entry.event();
    const QString plain = capitalised(event).replace('.', ' ').replace('_', ' ') + Tr::tr("[, by {actor}].");
    QString sentence;
    for (const auto& match : piece.globalMatch(sentencesOfEvents().value(event, plain))) {
        const QString field = match.captured(2) + match.captured(5);
        const QJsonValue value = entry.fields[field];
        const QString text = value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString();
        if (field.isEmpty())
            sentence += match.captured();
        else if (!match.hasCaptured(2) || (!text.isEmpty() && value != 0))
            sentence += match.captured(1) + text + match.captured(3);
    }
    return sentence;
}

} // namespace countersign
