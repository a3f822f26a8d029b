#include "review/ReviewScreen.h"

#include "base/Text.h"
#include "common/Command.h"
#include "common/Wording.h"
#include "review/ApprovalDialog.h"
#include "review/QueuePane.h"

#include <QPushButton>

namespace countersign::ui {

ReviewScreen::ReviewScreen(Link& link)
    : Desk(link, new QueuePane(link, "queue.list",
                               "Nothing is waiting for you. Files appear here when a task has made them. To "
                               "start one, go to Tasks.",
                               QueuePane::Grouping::None))
{
    addReject({});
    auto* command = new Command(this, "approve", "Approve…", Qt::CTRL | Qt::Key_Return);
    emphasise(command->button(), 1);
    const auto objection = [](const Review& review) {
        const auto offer = review.offer();
        return offer ? QString() : offer.error().message;
    };
    addDecision(command, objection, [this](const Review& review) { approve(review); });
    connect(&link, &Link::changed, this, &ReviewScreen::followDelivery);
}

void ReviewScreen::approve(const Review& review)
{
    auto* dialog = new ApprovalDialog(link(), this, review, caveat());
    connect(dialog, &WorkDialog::succeeded, this, [this](const QJsonObject& delivery) {
        report(delivery);
        followDelivery();
    });
    dialog->open();
}

void ReviewScreen::report(const QJsonObject& delivery)
{
    m_followed = delivery;
    const QString state = delivery["state"].toString();
    const QString subject
        = visible(delivery["name"].toString()) + " to " + delivery["destination"].toString();
    const QString headline
        = state == "verified" ? "Delivered " + subject : QString("Delivery of %1: %2").arg(subject, state);
    const bool isCountedDown = state == "waiting" && delivery["due"].isString();
    emit notice(isCountedDown ? QString() : headline + ". " + delivery["detail"].toString(),
                toneOfState(state));
}

void ReviewScreen::followDelivery()
{
    const auto isUnderWay
        = [this] { return m_followed.value("state") == "waiting" || m_followed.value("state") == "sending"; };
    if (!isUnderWay())
        return;
    link().run(
        this,
        [id = m_followed.value("id").toString()](Session& session) {
            return session.call("delivery.get", {{"id", id}});
        },
        [this, isUnderWay](const Result<QJsonObject>& latest) {
            if (latest && isUnderWay() && latest->value("id") == m_followed.value("id")
                && *latest != m_followed)
                report(*latest);
        });
}

} // namespace countersign::ui
