#include "executor/approval/InFlight.h"

#include "executor/approval/Addressing.h"
#include "executor/approval/DeliverySender.h"

#include <QDeadlineTimer>

namespace countersign {
namespace {

constexpr int kConcurrentDeliveries = 8;

QString laneOf(const DeliveryRecord& delivery)
{
    return delivery.tenant + ' ' + folderOf(delivery.destination);
}

} // namespace

InFlight::InFlight(CachedStore& store, Outbound& outbound, Tokens& tokens)
    : m_store(store)
    , m_outbound(outbound)
    , m_tokens(tokens)
    , m_workers(kConcurrentDeliveries)
{
}

void InFlight::send(const DeliveryRecord& delivery, Time deadline, const std::function<void()>& record,
                    const std::function<void()>& stalled, const Done& done)
{
    const DeliverySender sender(m_store, m_outbound, m_tokens, delivery);
    const auto send = std::make_shared<Send>();
    send->tenant = delivery.tenant;
    send->policy = referenced(m_store.task(referenced(m_store.artifact(delivery.artifact)).task)).policy;
    record();
    m_sending[delivery.id] = send;

    const Gate gate = [send, deadline, &reserve = m_store.reserve(),
                       expiry = QDeadlineTimer(deadline - m_store.now())]() -> Result<> {
        // The timer stands still while the machine sleeps, and the clock can be turned back.
        if (expiry.hasExpired() || systemTime() >= deadline)
            return fail(ErrorCode::ApprovalExpired, "The approval expired on the way.");
        return send->stop.stop_requested() || reserve.hasLostDecision() || send->claim.test_and_set()
                   ? fail(ErrorCode::Cancelled, "It was stopped.")
                   : Result<>();
    };
    const auto noteStall = [this, send, stalled, id = delivery.id] {
        send->hasStalled = true;
        if (m_sending.contains(id))
            guardInBackground(stalled);
    };
    const auto tell
        = [this, noteStall] { QMetaObject::invokeMethod(&m_context, noteStall, Qt::QueuedConnection); };
    m_workers.run(
        laneOf(delivery),
        [=](const std::stop_token& shutdown) {
            // Once the executor is stopping, nobody could pause or revoke it.
            return shutdown.stop_requested()
                       ? unsent({ErrorCode::Cancelled, "The executor stopped before its turn came."})
                       : sender.send({gate, send->stop.get_token(), shutdown, tell});
        },
        [this, done, id = delivery.id](const DeliveryResult& result) {
            if (m_sending.remove(id) > 0)
                done(result);
        });
}

void InFlight::look(const DeliveryRecord& delivery, const Done& done)
{
    m_workers.run(
        laneOf(delivery),
        [sender = DeliverySender(m_store, m_outbound, m_tokens, delivery)](const std::stop_token& shutdown) {
            return sender.look(shutdown);
        },
        done);
}

bool InFlight::withdraw(const QString& deliveryId)
{
    const auto send = m_sending.value(deliveryId);
    if (!send || send->claim.test_and_set())
        return false;
    send->stop.request_stop();
    m_sending.remove(deliveryId);
    return true;
}

void InFlight::halt(const PauseRecord& pause)
{
    for (const auto& send : std::as_const(m_sending)) {
        if (pause.covers(send->tenant, send->policy))
            send->stop.request_stop();
    }
}

} // namespace countersign
