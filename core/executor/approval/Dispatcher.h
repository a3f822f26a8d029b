#pragma once

#include "executor/approval/InFlight.h"
#include "executor/approval/Spending.h"
#include "executor/workflow/Checker.h"

namespace countersign {

/// Takes deliveries from their first approval to their outcome.
class Dispatcher {
public:
    Dispatcher(CachedStore& store, Checker& checker, Outbound& outbound, Tokens& tokens);

    /// Spends an approval, and sends its delivery if that was all that it waited for.
    Result<DeliveryRecord> accept(const Decision& decision, const PathFacts& place);
    std::vector<VerifiedApproval> approvalsOf(const DeliveryRecord& delivery) const
    {
        return approvalsSpentOn(m_store, delivery);
    }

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

    void halt(const PauseRecord& pause) { m_inFlight.halt(pause); }

    /// Moves a delivery on, and its files with it. `also` joins the same commit.
    void setState(DeliveryRecord delivery, DeliveryState state, const QString& detail, Event event = {},
                  const Store::Change& also = {});
    bool hasStalled() const { return m_inFlight.hasStalled(); }
    void stop() { m_inFlight.stop(); }

private:
    void review(const QString& deliveryId);
    void reviewAt(Time time, const QString& deliveryId);
    void send(const DeliveryRecord& delivery, const std::vector<VerifiedApproval>& approvals);
    void noteStall(const QString& deliveryId);
    void land(DeliveryRecord delivery, const DeliveryResult& result);

    CachedStore& m_store;
    Checker& m_checker;
    QObject m_timers;
    InFlight m_inFlight;
};

} // namespace countersign
