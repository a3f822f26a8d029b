#pragma once

#include "executor/CachedStore.h"
#include "executor/Workers.h"
#include "executor/connectors/Tokens.h"

#include <atomic>

namespace countersign {

/// The deliveries that workers have in hand, and the gate that each must pass. It stores nothing. Main thread
/// only.
class InFlight {
public:
    using Done = std::function<void(const DeliveryResult&)>;

    InFlight(CachedStore& store, Outbound& outbound, Tokens& tokens);

    /// `record` must make it durable that the delivery is being sent, and is called before anything can
    /// leave. Its gate closes at `deadline`. Neither of the last two is called once it has been withdrawn.
    void send(const DeliveryRecord& delivery, Time deadline, const std::function<void()>& record,
              const std::function<void()>& stalled, const Done& done);
    void look(const DeliveryRecord& delivery, const Done& done);

    /// Whether that came in time, so that nothing has left or will.
    bool withdraw(const QString& deliveryId);
    /// Stops what a pause covers from being published, and breaks off uploads.
    void halt(const PauseRecord& pause);
    /// Whether any waits for a destination that has stopped answering.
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

    CachedStore& m_store;
    Outbound& m_outbound;
    Tokens& m_tokens;
    QMap<QString, std::shared_ptr<Send>> m_sending;
    QObject m_context;
    Workers m_workers; ///< Each destination has its own, so that one that stalls holds up no other.
};

} // namespace countersign
