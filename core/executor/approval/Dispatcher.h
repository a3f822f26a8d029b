#pragma once

#include "executor/approval/Approval.h"
#include "executor/connectors/Tokens.h"
#include "executor/workflow/Checker.h"
#include "outbound/Outbound.h"

#include <atomic>

namespace countersign {

/// Takes deliveries from their first approval to their outcome.
class Dispatcher {
public:
    Dispatcher(CachedStore& store, Checker& checker, Outbound& outbound, Tokens& tokens);

    /// Spends an approval, on a new delivery or on the one that is waiting for it.
    /// `place` is what `findPlace` has just said of its effect, as it is for the next.
    Result<DeliveryRecord> accept(const Decision& decision, const PathFacts& place);
    /// The address that an approval of one file, or of a set, must name if it is signed now.
    Result<QString> nextDestination(const Principal& approver, const std::vector<ArtifactRecord>& files,
                                    const EffectRule& effect, const PathFacts& place) const;
    /// The approvals of a delivery that hold now, one for each person.
    std::vector<VerifiedApproval> approvalsOf(const DeliveryRecord& delivery) const;

    /// Looks again at every delivery that can still be stopped, after anything that might have voided an
    /// approval.
    void reviewUnsent();
    /// Cancels what is still to go to a path outside these folders, whose links are resolved.
    void confine(const QString& tenant, const QStringList& folders);
    /// What was being sent when the last executor died is uncertain until it is found.
    void recover();
    /// Looks for a delivery that is uncertain, or accepted but not read back. `done` is told what was seen.
    void reconcile(const DeliveryRecord& delivery, const std::function<void(const QString&)>& done);

    /// Sends again what failed before anything left, if its approvals still hold.
    Result<> retry(DeliveryRecord delivery, const QString& person);

    /// Stops what a pause covers from being published, and breaks off uploads.
    void halt(const PauseRecord& pause);

    /// Moves a delivery on, and its files with it. `also` joins the same commit.
    void setState(DeliveryRecord delivery, DeliveryState state, const QString& detail, Event event = {},
                  const Store::Change& also = {});
    /// Whether something that is being sent waits for a destination that has stopped answering.
    bool hasStalled() const { return std::ranges::any_of(m_sending, &Send::hasStalled); }

    void stop() { m_workers.stop(); }

private:
    struct Send {
        QString tenant;
        QString policy;
        /// Taken once, by whichever comes first: the worker about to publish, or a withdrawal.
        std::atomic_flag claim;
        std::stop_source stop;
        bool hasStalled = false;
    };

    bool withdraw(const QString& deliveryId);
    void withdrawIfVoid(const DeliveryRecord& delivery);
    void review(const QString& deliveryId);
    void reviewAt(Time time, const QString& deliveryId);
    void send(DeliveryRecord delivery, const std::vector<VerifiedApproval>& approvals);
    void noteStall(const QString& deliveryId);
    void land(DeliveryRecord delivery, const DeliveryResult& result);

    CachedStore& m_store;
    Checker& m_checker;
    Outbound& m_outbound;
    Tokens& m_tokens;
    QMap<QString, std::shared_ptr<Send>> m_sending;
    QObject m_timers;
    Workers m_workers; ///< Each destination has its own, so that one that stalls holds up no other.
};

} // namespace countersign
