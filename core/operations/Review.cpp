#include "operations/Review.h"

#include "base/Limits.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "policy/EffectRule.h"

namespace countersign {
namespace {

Review asReview(ReviewView view)
{
    return {std::move(view)};
}

/// Where a file is going, as the end of "Send it".
QString wayTo(const QString& destination)
{
    const auto kind = kindOfDestination(QUrl(destination));
    if (kind == DestinationKind::Tool) {
        const ToolRoute route = ToolRoute::of(destination);
        return Tr::tr("as a call of the tool %1 at %2").arg(route.tool, route.server);
    }
    if (kind != DestinationKind::Mail)
        return Tr::tr("to %1").arg(destination);
    const MailRoute route = MailRoute::of(destination);
    QStringList whom;
    if (!route.recipients.isEmpty())
        whom << Tr::tr("to %1").arg(route.recipients.join(", "));
    if (!route.blindCopies.isEmpty())
        whom << Tr::tr("in a blind copy to %1").arg(route.blindCopies.join(", "));
    return Tr::tr("from %1 %2, through %3")
        .arg(route.sender, whom.join(Tr::tr(" and ")), route.server.toString(QUrl::RemovePath));
}

} // namespace

Result<Review> Review::fetch(Client& client, const ArtifactId& artifactId)
{
    return client.ask(GetReview{artifactId}).map(asReview);
}

Result<Review> Review::fetchForVerdict(Client& client, const ArtifactId& artifactId)
{
    return client.ask(GetReview{.id = artifactId, .offers = false}).map(asReview);
}

Result<Review> Review::fetchAgain(Client& client, const ArtifactId& artifactId)
{
    return client.ask(GetReview{.id = artifactId, .background = true}).map(asReview);
}

Result<Review> Review::fetchChecked(Client& client, const ArtifactId& artifactId)
{
    const auto isChecked
        = [](const ReviewView& review) { return review.artifact.state != ArtifactState::Checking; };
    return client.askUntil(GetReview{artifactId}, isChecked).map(asReview);
}

Result<Offer> Review::offer(const QString& effect) const
{
    if (artifact.state == ArtifactState::Quarantined && !orEmpty(artifact.paused))
        return fail(ErrorCode::ArtifactQuarantined,
                    Tr::tr("This file is quarantined, so it cannot be approved."));
    return chooseOffer(offers, effect, orEmpty(artifact.askedEffect));
}

Result<Offer> chooseOffer(const std::vector<Offer>& offers, const QString& effect, const QString& preferred)
{
    const auto asked = std::ranges::find(offers, preferred, &Offer::effect);
    if (effect.isEmpty() && asked != offers.end() && !asked->refusal)
        return *asked;
    std::optional<Error> refusal;
    QStringList effects;
    for (const Offer& candidate : offers) {
        effects.append(candidate.effect);
        if (!effect.isEmpty() && candidate.effect != effect)
            continue;
        if (!candidate.refusal)
            return candidate;
        refusal = refusal.value_or(*candidate.refusal);
    }
    if (refusal)
        return Failure(*refusal);
    return fail(ErrorCode::ApprovalDestination,
                effects.isEmpty() ? Tr::tr("The policy sends this file nowhere.")
                                  : Tr::tr("The policy does not send this file to \"%1\", only to: %2. An "
                                           "effect that was added later needs a new run.")
                                        .arg(effect, effects.join(", ")));
}

QString Review::sentence(const Offer& chosen, Duration validity) const
{
    constexpr qsizetype kShownDigits = 12;
    const QString name = visible(artifact.name);
    const std::vector<Table> tables = orEmpty(artifact.tables);
    const QString rows = counted(tables.empty() ? 0 : tables.front().rowCount, "row");
    const QString proven = artifact.proof ? artifact.proof->describe() + "; " : QString();
    return Tr::tr("%1 (%2, SHA-256 %3…) %4, once, within %5.")
        .arg(chosen.isForDatabase ? Tr::tr("Apply the %1 of %2").arg(rows, name)
                                  : Tr::tr("Send %1").arg(name),
             proven + describeSize(artifact.size), artifact.sha256.hex().left(kShownDigits),
             visible(wayTo(chosen.destination)), describeDuration(validity));
}

Result<Statement> Review::approval(const Client& client, const Offer& chosen, Duration validity,
                                   const QString& reason) const
{
    if (validity > chosen.maxValidity)
        return fail(ErrorCode::ApprovalExpired, Tr::tr("The policy lets an approval last for %1 at most.")
                                                    .arg(describeDuration(chosen.maxValidity)));
    if (validity <= chosen.hold)
        return fail(ErrorCode::ApprovalExpired,
                    Tr::tr("An approval that short would expire before the file could be sent."));
    Statement approve = statement(client, Action::Approve, reason, validity);
    approve.binding.effect = chosen.effect;
    approve.binding.destination = chosen.destination;
    return approve;
}

Statement Review::statement(const Client& client, Action action, const QString& reason,
                            Duration validity) const
{
    Statement drafted = draftStatement(client, action, artifact.tenant, validity);
    drafted.subjectName = artifact.name;
    drafted.subjectDigest = artifact.sha256;
    drafted.reason = reason;
    drafted.binding = {.task = artifact.task,
                       .artifact = id(),
                       .size = artifact.size,
                       .mediaType = artifact.mediaType,
                       .findings = digestOf(artifact.findings),
                       .policy = policy,
                       .epoch = epoch};
    return drafted;
}

Result<ArtifactView> proposeChanges(Client& client, const Review& report, const Proposal& proposal)
{
    const ArtifactView changes = TRY(client.ask(Propose{proposal, report.id(), report.artifact.sha256}));
    return TRY(Review::fetchChecked(client, changes.id)).artifact;
}

Result<ArtifactView> makeCleanCopy(Client& client, const ArtifactId& artifactId)
{
    return redact(client, {.id = artifactId}, {});
}

Result<ArtifactView> redact(Client& client, const ArtifactView& original, const Omissions& omissions)
{
    MakeCleanCopy asked{omissions, original.id};
    if (!omissions.findings.empty())
        asked.listed = digestOf(original.findings);
    const ArtifactView copy = TRY(client.ask(asked));
    return TRY(Review::fetchChecked(client, copy.id)).artifact;
}

Result<ArtifactView> proposeReverse(Client& client, const DeliveryId& deliveryId)
{
    const ArtifactView changes = TRY(client.ask(ProposeReverse{deliveryId}));
    return TRY(Review::fetchChecked(client, changes.id)).artifact;
}

Result<QByteArray> signApproval(Client& client, const Statement& approval, const Offer& chosen)
{
    return chosen.needsPresence ? signWithTouch(client, approval) : signStatement(client, approval);
}

Result<DeliveryView> relayApproval(Client& client, const Statement& approval, const Offer& chosen)
{
    return client.ask(RelayApproval(), TRY(signApproval(client, approval, chosen)));
}

Result<ArtifactView> submitVerdict(Client& client, const Review& review, Action action, const QString& reason,
                                   const std::vector<RowComment>& comments)
{
    Statement verdict = review.statement(client, action, reason);
    verdict.comments = comments;
    const QByteArray envelope = TRY(signStatement(client, verdict));
    return client.exchange(requestToDecide(action), {}, envelope).and_then(fromFrame<ArtifactView>);
}

Result<DeliveryView> markDelivery(Client& client, const DeliveryView& delivery, Action action,
                                  const QString& reason)
{
    const Review review = TRY(Review::fetchForVerdict(client, delivery.artifact));
    Statement mark = review.statement(client, action, reason);
    mark.binding.effect = delivery.effect;
    mark.binding.destination = delivery.destination;
    const QByteArray envelope = TRY(signStatement(client, mark));
    return client.ask(MarkDelivery{delivery.id}, envelope);
}

Result<DeliveryView> awaitDelivery(Client& client, const DeliveryId& deliveryId)
{
    return client.askUntil(GetDelivery{deliveryId}, std::not_fn(&DeliveryView::isUnderWay));
}

RowComment commentOn(const Review& review, qint64 table, qint64 row, qint64 number, const QString& text)
{
    // A sheet's name is content, which the requester may not be allowed to see.
    const bool hasSheets = orEmpty(review.artifact.tables).size() > 1;
    return {table, row,
            hasSheets ? Tr::tr("sheet %1, row %2").arg(table + 1).arg(number) : Tr::tr("row %1").arg(number),
            text};
}

} // namespace countersign
