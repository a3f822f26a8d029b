#include "Format.h"

#include "Terminal.h"
#include "base/Json.h"
#include "base/Text.h"
#include "base/Units.h"
#include "decision/Statement.h"

namespace countersign::cli {
namespace {

QString startOfReply(const ReceiverReply& reply)
{
    constexpr qsizetype kShownChars = 40;
    const QString text = reply.text.simplified();
    return QString("%1 │ %2%3")
        .arg(QString::number(reply.status), text.left(kShownChars), text.size() > kShownChars ? "…" : "");
}

QString describeDelivery(const DeliveryView& delivery)
{
    QString text = delivery.detail.section('\n', 0, 0);
    if (delivery.detail.contains('\n')) // Any later line quotes the receiver.
        text += '\n' + barred(delivery.detail.section('\n', 1));
    if (delivery.reply && !delivery.reply->text.isEmpty())
        text += "\nThe receiver replied:\n" + barred(delivery.reply->text);
    if (delivery.isHeld())
        text += QString(" It leaves at %1. To undo it: countersign revoke %2 --reason …")
                    .arg(formatTime(orEmpty(delivery.due)), delivery.artifact);
    if (delivery.unsent)
        text += "\nWhile its approval holds: countersign retry " + delivery.id;
    return QString("%1 %2: %3\n%4")
        .arg(delivery.id, nameOf(delivery.state), delivery.destination, text)
        .trimmed();
}

} // namespace

QString alignColumns(const Rows& rows)
{
    constexpr qsizetype kWidestPadding = 60;
    QMap<qsizetype, qsizetype> widths;
    for (const QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column)
            widths[column] = std::clamp(visible(row[column]).size(), widths[column], kWidestPadding);
    }
    QStringList lines;
    for (const QStringList& row : rows) {
        QString line;
        for (qsizetype column = 0; column < row.size(); ++column)
            line += column + 1 < row.size() ? visible(row[column]).leftJustified(widths[column]) + "  "
                                            : visible(row[column]);
        lines.append(line);
    }
    return lines.join('\n');
}

QString cellText(const QString& key, const QJsonValue& value)
{
    if (key == "proof")
        return decode<ProofCounts>(value).map(&ProofCounts::describe).value_or(QString());
    if (key == "reply")
        return decode<ReceiverReply>(value).map(startOfReply).value_or(QString());
    if (key == "size")
        return describeSize(value.toInteger());
    return value.isArray() ? stringsOf(value).join(", ") : value.toVariant().toString();
}

QString describeFindings(const Findings& findings)
{
    QStringList lines;
    for (const Finding& finding : findings)
        lines.append(QString("  %1. %2 %3 (%4): %5")
                         .arg(QString::number(lines.size() + 1), nameOf(finding.severity), finding.code,
                              visible(finding.where), visible(finding.sentence())));
    return findings.empty() ? "  No findings." : lines.join('\n');
}

QString describeArtifact(const ArtifactView& artifact)
{
    Rows facts{{"id", artifact.id},
               {"name", artifact.name},
               {"state", nameOf(artifact.state)},
               {"size", describeSize(artifact.size)},
               {"media_type", artifact.mediaType},
               {"sha256", artifact.sha256.hex()},
               {"policy", artifact.policy},
               {"task", artifact.task},
               {"requester", artifact.requester},
               {"created", formatTime(artifact.created)},
               {"expires", formatTime(artifact.expires)}};
    if (artifact.title)
        facts.insert(facts.begin(), {"title", *artifact.title});
    if (artifact.proof)
        facts.insert(facts.begin(), {"proof", artifact.proof->describe()});
    if (artifact.progress)
        facts.push_back({"progress", artifact.progress->describe()});
    if (artifact.sourceCount > 0)
        facts.push_back({"sources", counted(artifact.sourceCount, "request")
                                        + ", listed by: countersign task steps " + artifact.task});
    for (const auto& [words, value] :
         {std::pair<const char*, std::optional<QString>>("copy of", artifact.original),
          {"proposed from", artifact.report},
          {"supersedes", artifact.supersedes},
          {"superseded by", artifact.supersededBy},
          {"held by", artifact.heldBy}}) {
        if (value)
            facts.push_back({words, *value});
    }
    for (const CopyView& copy : orEmpty(artifact.cleanCopies))
        facts.push_back({"copy", copy.id + ' ' + nameOf(copy.state)});
    for (const AncestorView& ancestor : orEmpty(artifact.lineage))
        facts.push_back({"made from", QString("%1 (%2, %3), as %4")
                                          .arg(ancestor.name, ancestor.artifact,
                                               nameOf(ancestor.classification), ancestor.input)});
    if (artifact.rehearsal)
        facts.push_back(
            {"rehearsal", "Its size, digest and findings are those of the file from made-up data."});
    if (artifact.differences)
        facts.push_back({"rehearsed", "Its requester saw only a run on made-up data, whose rows differ."});
    if (!orEmpty(artifact.askedEffect).isEmpty())
        facts.push_back({"asked to go to", orEmpty(artifact.askedEffect)});
    for (const QString& difference : orEmpty(artifact.differences))
        facts.push_back({"real run", difference});
    QStringList parts{alignColumns(facts), describeFindings(artifact.findings)};
    for (const DecisionView& decision : orEmpty(artifact.decisions)) {
        parts.append(alignColumns(
            {{formatTime(decision.time), nameOf(decision.action), decision.signer, decision.reason}}));
        for (const RowComment& comment : decision.comments)
            parts.append("  " + visible(comment.where + ": " + comment.text));
    }
    for (const DeliveryView& delivery : artifact.deliveries)
        parts.append(describeDelivery(delivery));
    return parts.join('\n');
}

Outcome checkedOutcome(const ArtifactView& artifact)
{
    return {encode(artifact), describeArtifact(artifact),
            artifact.state == ArtifactState::Quarantined ? ExitStatus::Refused : ExitStatus::Done};
}

Outcome deliveryOutcome(const DeliveryView& delivery)
{
    using enum DeliveryState;
    const bool failed
        = delivery.state == Failed || delivery.state == Uncertain || delivery.state == Cancelled;
    return {encode(delivery), describeDelivery(delivery), failed ? ExitStatus::Failed : ExitStatus::Done};
}

} // namespace countersign::cli
