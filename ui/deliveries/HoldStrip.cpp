#include "deliveries/HoldStrip.h"

#include "base/Tr.h"
#include "deliveries/DeliveryWords.h"
#include "operations/Review.h"
#include "theme/Wording.h"
#include "wording/PlainWords.h"

#include <QPushButton>

namespace countersign::ui {

HoldStrip::HoldStrip(Link& link)
    : Banner(Tr::tr("Undo"), Qt::CTRL | Qt::ALT | Qt::Key_Z)
    , m_link(link)
{
    setObjectName("held");
    button()->setObjectName("undo");
    m_clock.setInterval(250ms);
    connect(&m_clock, &QTimer::timeout, this, &HoldStrip::tick);
    connect(&link, &Link::deliveriesChanged, this, &HoldStrip::refresh);
    connect(this, &Banner::clicked, this, &HoldStrip::undo);
}

void HoldStrip::refresh()
{
    // An earlier request is left to end, since stopping it would cost its connection.
    m_link.run(
        this, [](Client& client) { return client.list(ListDeliveries{.waiting = true}); },
        [this, number = ++m_requests](const Result<std::vector<DeliveryView>>& waiting) {
            if (number != m_requests)
                return;
            m_held.reset();
            for (const DeliveryView& delivery : waiting.value_or(std::vector<DeliveryView>())) {
                if (delivery.isHeld() && delivery.approvers.contains(m_link.person())
                    && (!m_held || orEmpty(delivery.due) < orEmpty(m_held->due)))
                    m_held = delivery;
            }
            tick();
        });
}

void HoldStrip::tick()
{
    if (!m_held) {
        m_clock.stop();
        hide();
        return;
    }
    m_clock.start();
    const QString words = Tr::tr("%1 leaves in %2, for %3")
                              .arg(contentsOfDelivery(*m_held), describeCountdown(orEmpty(m_held->due)),
                                   plainDestination(m_held->destination));
    if (isHidden())
        display(words, Tone::Plain);
    else
        reword(words);
}

void HoldStrip::undo()
{
    m_link.run(
        this,
        [held = orEmpty(m_held)](Client& client) -> Result<DeliveryView> {
            TRY(submitVerdict(client, TRY(Review::fetchForVerdict(client, held.artifact)), Action::Revoke,
                              Tr::tr("Undone during the hold")));
            return client.ask(GetDelivery{held.id});
        },
        [this](const Result<DeliveryView>& delivery) {
            if (delivery && delivery->state == DeliveryState::Cancelled)
                emit notice(Tr::tr("Undone. Nothing was sent, and it is back in Review."), Tone::Good,
                            Target{Place::Review, delivery->artifact});
            else if (delivery)
                emit notice(Tr::tr("It was too late to undo."), Tone::Bad, Target{Place::Sent, delivery->id});
            else
                emit notice(delivery.error().message, Tone::Bad);
        });
}

} // namespace countersign::ui
