#pragma once

#include "executor/Approval.h"
#include "executor/Checker.h"

#include <atomic>

namespace countersign {

/// Takes deliveries from their first approval to their outcome.
class Dispatcher {
public:
    Dispatcher(Ledger& ledger, Checker& checker);

    /// Spends an approval, on a new delivery or on the one that is waiting for it.
    Result<DeliveryRecord> accept(const Decision& decision);
    /// The address that an approval signed now must name.
    Result<QString> nextDestination(const Principal& approver, const ArtifactRecord& artifact,
                                    const EffectRule& effect) const;
    /// The approvals of a delivery that hold now, one for each person.
    std::vector<VerifiedApproval> approvalsOf(const DeliveryRecord& delivery) const;

    /// Looks again at every delivery that can still be stopped, after anything that might have voided an
    /// approval.
    void reviewUnsent();
    /// What was being sent when the last executor died is uncertain until it is found.
    void recover();
    /// Looks for an uncertain delivery at its destination.
    void reconcile(const DeliveryRecord& delivery, const std::function<void()>& done);
    /// Moves a delivery on, and its artifact with it. `also` joins the same commit.
    void setState(DeliveryRecord delivery, DeliveryState state, const QString& detail, Event event = {},
                  const Store::Change& also = {});
    void stop() { m_workers.stop(); }

private:
    /// A send is settled once, by whichever comes first: its worker about to publish, or a withdrawal.
    using Claim = std::shared_ptr<std::atomic_flag>;

    void withdrawIfVoid(const DeliveryRecord& delivery);
    void review(const QString& deliveryId);
    void reviewAt(Time time, const QString& deliveryId);
    void send(const DeliveryRecord& delivery, Time deadline);
    Result<> checkNotUncertain(const ArtifactRecord& artifact, const QString& destination) const;
    bool isTaken(const QString& destination) const;

    Ledger& m_ledger;
    Checker& m_checker;
    QMap<QString, Claim> m_sending;
    QObject m_timers;
    Workers m_workers;
};

} // namespace countersign
