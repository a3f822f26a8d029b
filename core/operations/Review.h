#pragma once

#include "api/Deliveries.h"
#include "api/Reviews.h"
#include "client/Signing.h"

#include <QJsonArray>

namespace countersign {

/// An artifact as it was shown to a reviewer. Statements are made from this alone, so what is signed is
/// what was seen, whatever has happened at the executor since.
struct Review : ReviewView {
    static Result<Review> fetch(Client& client, const ArtifactId& artifactId);
    /// Waits for no destination, so it is of no use for approving.
    static Result<Review> fetchForVerdict(Client& client, const ArtifactId& artifactId);
    /// The same, for one that is on show already. It gives way to what people are waiting for.
    static Result<Review> fetchAgain(Client& client, const ArtifactId& artifactId);
    /// The same, once the artifact's checks are over.
    static Result<Review> fetchChecked(Client& client, const ArtifactId& artifactId);

    const ArtifactId& id() const { return artifact.id; }
    /// The offer for an effect. With none named: the one that the agent asked for, or else the first, that
    /// can be taken up.
    Result<Offer> offer(const QString& effect = {}) const;
    /// "Send report.csv (1.2 MB, SHA-256 3fa1…) to file:///…, once, within 15 minutes."
    QString sentence(const Offer& chosen, Duration validity) const;

    Result<Statement> approval(const Client& client, const Offer& chosen, Duration validity,
                               const QString& reason) const;
    Statement statement(const Client& client, Action action, const QString& reason,
                        Duration validity = 2min) const;
};

/// The offer for an effect. With none named: `preferred`, or else the first, that can be taken up.
Result<Offer> chooseOffer(const std::vector<Offer>& offers, const QString& effect, const QString& preferred);

/// The answer is the change set, once it has been checked.
Result<ArtifactView> proposeChanges(Client& client, const Review& report, const Proposal& proposal);

/// The answer is the copy, once it has been checked.
Result<ArtifactView> makeCleanCopy(Client& client, const ArtifactId& artifactId);
/// The same, for a copy without what was chosen from this view of the file.
Result<ArtifactView> redact(Client& client, const ArtifactView& original, const Omissions& omissions);

/// The answer is the change set that would undo an applied one, once it has been checked.
Result<ArtifactView> proposeReverse(Client& client, const DeliveryId& deliveryId);

/// Its envelope. If the offer needs presence, this waits for a touch of the person's security key.
Result<QByteArray> signApproval(Client& client, const Statement& approval, const Offer& chosen);
/// Signs an approval in that way, and hands it in.
Result<DeliveryView> relayApproval(Client& client, const Statement& approval, const Offer& chosen = {});
/// Signs a rejection, return, revocation, release, deletion or hold and hands it in. The answer is the
/// artifact.
Result<ArtifactView> submitVerdict(Client& client, const Review& review, Action action, const QString& reason,
                                   const std::vector<RowComment>& comments = {});
/// Settles an uncertain delivery by a signed decision.
Result<DeliveryView> markDelivery(Client& client, const DeliveryView& delivery, Action action,
                                  const QString& reason);
/// Waits while a delivery lacks approvals, is held or is being sent.
Result<DeliveryView> awaitDelivery(Client& client, const DeliveryId& deliveryId);

/// `table` and `row` count from 0. `number` is the row's as a preview shows it.
RowComment commentOn(const Review& review, qint64 table, qint64 row, qint64 number, const QString& text);

} // namespace countersign
