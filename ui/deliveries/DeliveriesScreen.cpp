#include "deliveries/DeliveriesScreen.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "deliveries/TestDialog.h"
#include "operations/Receipts.h"
#include "operations/Review.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/Facts.h"
#include "widgets/PathField.h"
#include "widgets/ReasonDialog.h"

#include <QPushButton>

namespace countersign::ui {

DeliveriesScreen::DeliveriesScreen(Link& link)
    : m_link(link)
    , m_list(named(new RecordList<ListDeliveries>(
                       link,
                       {stateColumn<DeliveryView>(),
                        {Tr::tr("File"), 20, &DeliveryView::name},
                        {Tr::tr("Approved by"), 14,
                         [](const DeliveryView& delivery) { return delivery.approvers.join(", "); }},
                        timeColumn(Tr::tr("Approved"), &DeliveryView::created),
                        {Tr::tr("Destination"), 20, &DeliveryView::destination}},
                       Tr::tr("There are no deliveries that you may see. Each approval makes one.")),
                   "deliveries", Tr::tr("Sent")))
    , m_facts(new Facts)
    , m_open(new CommandAction(this, "openFile", Tr::tr("Open file"), QKeySequence::Open))
    , m_revoke(new CommandAction(this, "revoke", Tr::tr("Revoke…"), Qt::CTRL | Qt::Key_R))
    , m_lookAgain(new CommandAction(this, "lookAgain", Tr::tr("Look again"), Qt::CTRL | Qt::Key_L))
    , m_markArrived(
          new CommandAction(this, "markArrived", Tr::tr("Mark arrived…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A))
    , m_markLost(new CommandAction(this, "markLost", Tr::tr("Mark lost…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L))
    , m_retry(new CommandAction(this, "retry", Tr::tr("Try again"), Qt::CTRL | Qt::SHIFT | Qt::Key_R))
    , m_receipt(new CommandAction(this, "receipt", Tr::tr("Save receipt…"), QKeySequence::Save, Icon::Export))
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_test(new CommandAction(this, "testDestination", Tr::tr("Test destination…"), Qt::CTRL | Qt::Key_T))
{
    m_facts->setObjectName("deliveryFacts");
    setPanes({{titledPane(Tr::tr("Sent"), {m_test, m_story, m_receipt, m_open}, m_list), 0},
              {scrollingColumn({m_facts, m_revoke->button(), m_retry->button(), m_lookAgain->button(),
                                m_markArrived->button(), m_markLost->button()}),
               340}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &DeliveriesScreen::showCurrent);
    connect(m_open, &QAction::triggered, this, [this] { emit wanted({Place::Review, current().artifact}); });
    connect(m_revoke, &QAction::triggered, this, &DeliveriesScreen::revoke);
    connect(m_lookAgain, &QAction::triggered, this, &DeliveriesScreen::lookAgain);
    connect(m_retry, &QAction::triggered, this, &DeliveriesScreen::retry);
    connect(m_receipt, &QAction::triggered, this, &DeliveriesScreen::saveItsReceipt);
    connect(m_story, &QAction::triggered, this, [this] { emit wanted({Place::Audit, current().artifact}); });
    connect(m_test, &QAction::triggered, this, &DeliveriesScreen::testDestination);
    m_countdown.setSingleShot(true);
    connect(&m_countdown, &QTimer::timeout, this, &DeliveriesScreen::showCurrent);
    connect(m_markArrived, &QAction::triggered, this, [this] { mark(Action::MarkArrived); });
    connect(m_markLost, &QAction::triggered, this, [this] { mark(Action::MarkLost); });
    showCurrent();
}

DeliveryView DeliveriesScreen::current() const
{
    return orEmpty(m_list->current());
}

void DeliveriesScreen::showCurrent()
{
    using enum DeliveryState;
    const DeliveryView delivery = current();
    const bool isSelected = !delivery.id.isEmpty();
    const DeliveryState state = delivery.state;
    if (delivery.isHeld())
        m_countdown.start(1s);
    const Facts::List facts{
        {Tr::tr("State"), describeState(state)},
        {Tr::tr("Outcome"), QString(delivery.detail).replace('\n', ' ')},
        {Tr::tr("Leaves in"), delivery.isHeld() ? describeCountdown(orEmpty(delivery.due)) : QString()},
        {Tr::tr("File"), delivery.name},
        {Tr::tr("Destination"), delivery.destination},
        {Tr::tr("Effect"), delivery.effect},
        {Tr::tr("Approved by"), delivery.approvers.join(", ")},
        {Tr::tr("Delivery"), delivery.id},
        {Tr::tr("Artifact"), delivery.artifact},
        {Tr::tr("SHA-256"), delivery.sha256.hex()}};
    m_facts->display(isSelected ? facts : Facts::List());

    const bool reviews = m_link.holds(Role::Analyst) || m_link.holds(Role::Security);
    m_open->disableBecause(!isSelected ? Tr::tr("No delivery is selected.")
                           : reviews   ? ""
                                       : Tr::tr("Only reviewers see what is in a file."));
    m_story->disableBecause(!isSelected ? Tr::tr("No delivery is selected.") : "");
    m_test->disableBecause(
        m_link.holds(Role::Admin) ? "" : Tr::tr("Only an administrator can test a destination."));
    const bool wasSent = isSelected && state != Waiting && state != Cancelled && !delivery.unsent;
    m_receipt->disableBecause(!reviews  ? Tr::tr("Only reviewers get receipts here.")
                              : wasSent ? ""
                                        : Tr::tr("This is for a delivery that was sent."));

    const auto unless = [&](bool applies, const QString& otherwise) -> QString {
        if (!m_link.holds(Role::Analyst))
            return Tr::tr("Only an analyst can do this.");
        return isSelected && applies ? QString() : otherwise;
    };
    m_revoke->hideBecause(unless(delivery.isUnderWay() || delivery.unsent,
                                 Tr::tr("Only a delivery that has not left can be revoked.")));
    m_retry->hideBecause(
        unless(delivery.unsent, Tr::tr("This is for a delivery that failed before anything left.")));
    m_lookAgain->hideBecause(unless(state == Uncertain || state == Accepted,
                                    Tr::tr("This is for a delivery that has not been read back.")));
    for (CommandAction* command : {m_markArrived, m_markLost})
        command->hideBecause(
            unless(state == Uncertain, Tr::tr("This is for a delivery whose outcome is uncertain.")));
}

void DeliveriesScreen::retry()
{
    m_link.run(
        this, [id = current().id](Client& client) { return client.ask(RetryDelivery{id}); },
        [this](const Result<DeliveryView>& delivery) {
            emit notice(delivery ? QString() : delivery.error().message, Tone::Bad);
        });
}

void DeliveriesScreen::saveItsReceipt()
{
    const DeliveryId id = current().id;
    chooseFileToSave(this, Tr::tr("Save the receipt"), id + ".json", [this, id](const QString& path) {
        m_link.run(
            this, [=](Client& client) { return saveReceipt(client, id, path); },
            [this, path](const Result<QJsonObject>& saved) {
                emit notice(saved ? Tr::tr("The receipt is in %1").arg(path) : saved.error().message,
                            saved ? Tone::Good : Tone::Bad);
            });
    });
}

void DeliveriesScreen::testDestination()
{
    auto* dialog = new TestDialog(m_link, this);
    connect(dialog, &WorkDialog::succeeded, this,
            [this](const QString& sentence) { emit notice(sentence, Tone::Good); });
    dialog->open();
}

void DeliveriesScreen::revoke()
{
    const DeliveryView delivery = current();
    const QString consequence
        = Tr::tr("Every unspent approval of %1 will be void. What has already left cannot be called back.")
              .arg(visible(delivery.name));
    const auto decide = [delivery](Client& client, const QString& reason) -> Result<Done> {
        return doneIf(submitVerdict(client, TRY(Review::fetchForVerdict(client, delivery.artifact)),
                                    Action::Revoke, reason));
    };
    (new ReasonDialog(m_link, this, Tr::tr("Revoke"), consequence, decide))->open();
}

void DeliveriesScreen::lookAgain()
{
    m_link.run(
        this, [id = current().id](Client& client) { return client.ask(ReconcileDelivery{id}); },
        [this](const Result<DeliveryView>& delivery) {
            if (!delivery)
                emit notice(delivery.error().message, Tone::Bad);
            else if (delivery->state != DeliveryState::Verified)
                emit notice(orEmpty(delivery->seen) + ' '
                                + Tr::tr("That does not prove that it was lost, so ask its receiver."),
                            Tone::Warning);
            else
                emit notice(delivery->detail, Tone::Good);
        });
}

void DeliveriesScreen::mark(Action action)
{
    const bool arrived = action == Action::MarkArrived;
    const DeliveryView delivery = current();
    const QString consequence
        = arrived ? Tr::tr("You state that %1 reached %2. It will not be sent there again.")
                  : Tr::tr("You state that %1 never reached %2. It can then be approved again.");
    const auto decide = [=](Client& client, const QString& reason) {
        return doneIf(markDelivery(client, delivery, action, reason));
    };
    (new ReasonDialog(m_link, this, arrived ? Tr::tr("Mark arrived") : Tr::tr("Mark lost"),
                      consequence.arg(visible(delivery.name), delivery.destination), decide))
        ->open();
}

} // namespace countersign::ui
