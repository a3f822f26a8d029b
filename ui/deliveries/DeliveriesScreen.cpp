#include "deliveries/DeliveriesScreen.h"

#include "api/Artifacts.h"
#include "base/Text.h"
#include "base/Tr.h"
#include "deliveries/DeliveryPane.h"
#include "deliveries/DeliveryWords.h"
#include "deliveries/TestDialog.h"
#include "operations/Receipts.h"
#include "operations/Review.h"
#include "theme/ButtonLook.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"
#include "widgets/PathField.h"
#include "widgets/ReasonDialog.h"
#include "widgets/RequestDialog.h"
#include "wording/PlainWords.h"

#include <QPushButton>

namespace countersign::ui {
namespace {

RecordModel<ListDeliveries>::Columns columnsOfSent()
{
    RecordColumn<DeliveryView> state = stateColumn<DeliveryView>();
    state.width = 11;
    const auto dim = [](const DeliveryView&) { return Tone::Muted; };
    return {state,
            {Tr::tr("Title"), 22, titleOfDelivery},
            {Tr::tr("Files"), 15, contentsOfDelivery},
            {Tr::tr("Approved"), 9, [](const DeliveryView& delivery) { return plainTime(delivery.created); },
             dim},
            {Tr::tr("To"), 16,
             [](const DeliveryView& delivery) { return plainDestination(delivery.destination); }, dim}};
}

Result<DeliveryView> deliveryCalled(Client& client, const QString& id)
{
    Result<DeliveryView> delivery = client.ask(GetDelivery{id});
    if (delivery || delivery.error().code != ErrorCode::NotFound)
        return delivery;
    const ArtifactView file = TRY(client.ask(GetArtifact{id}));
    if (file.deliveries.empty())
        return fail(ErrorCode::NotFound,
                    Tr::tr("%1 has not been approved for sending.").arg(visible(file.name)));
    return file.deliveries.back();
}

/// Within a sentence.
QString subjectOf(const DeliveryView& delivery)
{
    return delivery.isSet() ? Tr::tr("the whole of “%1”").arg(visible(titleOfDelivery(delivery)))
                            : visible(delivery.name);
}

} // namespace

DeliveriesScreen::DeliveriesScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordList<ListDeliveries>(link, columnsOfSent(),
                                         Tr::tr("Nothing has been sent yet. Files that are approved appear "
                                                "here, with where they went and whether they arrived.")),
          "deliveries", Tr::tr("Sent")))
    , m_review(
          new CommandAction(this, "goToReview", Tr::tr("Go to Review"), Qt::CTRL | Qt::SHIFT | Qt::Key_O))
    , m_open(new CommandAction(this, "openSent", Tr::tr("Open file"), QKeySequence::Open))
    , m_revoke(new CommandAction(this, "revoke", Tr::tr("Revoke…"), Qt::CTRL | Qt::Key_R))
    , m_lookAgain(new CommandAction(this, "lookAgain", Tr::tr("Look again"), Qt::CTRL | Qt::Key_L))
    , m_markArrived(
          new CommandAction(this, "markArrived", Tr::tr("It arrived…"), Qt::CTRL | Qt::SHIFT | Qt::Key_A))
    , m_markLost(
          new CommandAction(this, "markLost", Tr::tr("It was lost…"), Qt::CTRL | Qt::SHIFT | Qt::Key_L))
    , m_retry(new CommandAction(this, "retry", Tr::tr("Try again"), Qt::CTRL | Qt::SHIFT | Qt::Key_R))
    , m_reverse(new CommandAction(this, "proposeReverse", Tr::tr("Propose the reverse…"),
                                  Qt::CTRL | Qt::SHIFT | Qt::Key_V))
    , m_receipt(new CommandAction(this, "receipt", Tr::tr("Save receipt…"), QKeySequence::Save, Icon::Export))
    , m_story(new CommandAction(this, "story", Tr::tr("Tell its story"), Qt::CTRL | Qt::Key_H, Icon::Story))
    , m_test(new CommandAction(this, "testDestination", Tr::tr("Test a destination…"), Qt::CTRL | Qt::Key_T))
    , m_pane(new DeliveryPane(link,
                              {styled(m_retry->button(), ButtonLook::Filled),
                               styled(m_lookAgain->button(), ButtonLook::Filled), m_markArrived->button(),
                               m_markLost->button(), m_revoke->button(), m_reverse->button()},
                              {m_receipt->button(), m_story->button()}))
{
    auto* header
        = new PageHeader(Tr::tr("Sent"), Tr::tr("What was approved, where it went and whether it arrived"));
    header->add(m_test);
    m_review->dropButton();
    m_open->dropButton();
    m_list->offerIfEmpty(Icon::Deliveries, m_review);
    offerInContextMenu(m_list, {m_open, m_receipt, m_story, nullptr, m_lookAgain, m_markArrived, m_markLost,
                                m_retry, m_revoke, m_reverse});
    setPanes({{stackOf({header, m_list}, 1), 0}, {m_pane, 380}});
    setFocusProxy(m_list);

    connect(m_list, &RecordView::currentRecordChanged, this, &DeliveriesScreen::showCurrent);
    connect(m_list, &RecordView::activated, m_open, &QAction::trigger);
    connect(&link, &Link::deliveriesChanged, this, &DeliveriesScreen::followLinked);
    connect(m_pane, &DeliveryPane::fileWanted, this,
            [this](const QString& id) { emit wanted({Place::Review, id}); });
    connect(m_review, &QAction::triggered, this, [this] { emit wanted({Place::Review}); });
    connect(m_open, &QAction::triggered, this, [this] { emit wanted({Place::Review, current().artifact}); });
    connect(m_revoke, &QAction::triggered, this, &DeliveriesScreen::revoke);
    connect(m_lookAgain, &QAction::triggered, this, &DeliveriesScreen::lookAgain);
    connect(m_retry, &QAction::triggered, this, &DeliveriesScreen::retry);
    connect(m_reverse, &QAction::triggered, this, &DeliveriesScreen::proposeItsReverse);
    connect(m_receipt, &QAction::triggered, this, &DeliveriesScreen::saveItsReceipt);
    connect(m_story, &QAction::triggered, this, [this] { emit wanted({Place::Audit, current().artifact}); });
    connect(m_test, &QAction::triggered, this, &DeliveriesScreen::testDestination);
    connect(m_markArrived, &QAction::triggered, this, [this] { mark(Action::MarkArrived); });
    connect(m_markLost, &QAction::triggered, this, [this] { mark(Action::MarkLost); });
    showCurrent();
}

void DeliveriesScreen::open(const QString& id)
{
    m_opening = id;
    showCurrent();
    m_link.run(
        this, [id](Client& client) { return deliveryCalled(client, id); },
        [this, id](const Result<DeliveryView>& delivery) {
            if (id == m_opening)
                showLinked(delivery);
        });
}

void DeliveriesScreen::showLinked(const Result<DeliveryView>& delivery)
{
    m_opening.clear();
    if (delivery) {
        m_linked = *delivery;
        m_list->letGo();
        m_list->reveal(delivery->id);
    } else {
        emit notice(delivery.error().message, Tone::Bad);
    }
    showCurrent();
}

void DeliveriesScreen::followLinked()
{
    if (m_linked.id.isEmpty() || m_list->current())
        return;
    m_link.run(
        this, [id = m_linked.id](Client& client) { return client.ask(GetDelivery{id}); },
        [this, id = m_linked.id](const Result<DeliveryView>& delivery) {
            if (id == m_linked.id)
                m_linked = delivery.value_or(DeliveryView());
            showCurrent();
        });
}

DeliveryView DeliveriesScreen::current() const
{
    return m_opening.isEmpty() ? m_list->current().value_or(m_linked) : DeliveryView();
}

void DeliveriesScreen::showCurrent()
{
    if (m_list->current())
        m_linked = {};
    const DeliveryView delivery = current();
    offerCommands(delivery);
    if (!m_opening.isEmpty())
        return;
    m_pane->setVisible(!delivery.id.isEmpty());
    if (!delivery.id.isEmpty())
        m_pane->display(delivery, m_open->isEnabled());
}

void DeliveriesScreen::offerCommands(const DeliveryView& delivery)
{
    using enum DeliveryState;
    const bool isSelected = !delivery.id.isEmpty();
    const DeliveryState state = delivery.state;
    const QString unselected = isSelected ? QString() : Tr::tr("Nothing is selected.");
    const bool reviews = m_link.holds(Role::Analyst) || m_link.holds(Role::Security);
    const QString notReviewer = reviews ? QString() : Tr::tr("Only reviewers see what is in a file.");
    m_review->disableBecause(notReviewer);
    m_open->disableBecause(isSelected ? notReviewer : unselected);
    m_story->disableBecause(unselected);
    m_test->hideBecause(m_link.holds(Role::Admin) ? ""
                                                  : Tr::tr("Only an administrator can test a destination."));
    const bool wasSent = isSelected && state != Waiting && state != Cancelled && !delivery.unsent;
    m_receipt->hideBecause(!reviews  ? Tr::tr("Only reviewers get receipts here.")
                           : wasSent ? ""
                                     : Tr::tr("This is for a delivery that was sent."));

    const auto unless = [&](bool applies, const QString& otherwise) -> QString {
        if (!m_link.holds(Role::Analyst))
            return Tr::tr("Only an analyst can do this.");
        return applies ? QString() : otherwise;
    };
    m_revoke->hideBecause(unless(isSelected && (delivery.isUnderWay() || delivery.unsent),
                                 Tr::tr("Only a delivery that has not left can be revoked.")));
    m_retry->hideBecause(
        unless(delivery.unsent, Tr::tr("This is for a delivery that failed before anything left.")));
    const auto kind = kindOfDestination(QUrl(delivery.destination));
    const bool isToDatabase = kind == DestinationKind::Sqlite || kind == DestinationKind::Postgres;
    m_reverse->hideBecause(unless(isToDatabase && (state == Verified || state == Accepted),
                                  Tr::tr("This is for changes that were applied to a database.")));
    // A link may ask for a look before its delivery has been found.
    const bool isUnconfirmed
        = (state == Uncertain || state == Accepted) && canBeLookedFor(delivery.destination);
    m_lookAgain->hideBecause(
        unless(isUnconfirmed || !m_opening.isEmpty(),
               Tr::tr("This is for a delivery that could be read back, and has not been.")));
    setLook(m_lookAgain->button(), state == Uncertain ? ButtonLook::Filled : ButtonLook::Outlined);
    for (CommandAction* command : {m_markArrived, m_markLost})
        command->hideBecause(
            unless(state == Uncertain, Tr::tr("This is for a delivery whose outcome is uncertain.")));
}

void DeliveriesScreen::retry()
{
    m_link.run(
        this, [id = current().id](Client& client) { return client.ask(RetryDelivery{id}); },
        [this](const Result<DeliveryView>& delivery) {
            if (delivery)
                emit notice(Tr::tr("Trying again to send %1.").arg(subjectOf(*delivery)), Tone::Plain,
                            Target{Place::Sent, delivery->id});
            else
                emit notice(delivery.error().message, Tone::Bad);
        });
}

void DeliveriesScreen::proposeItsReverse()
{
    const DeliveryView delivery = current();
    auto* dialog = new RequestDialog(
        m_link, this, Tr::tr("Propose the reverse"), Tr::tr("Propose"),
        Tr::tr("This makes a new file that would undo %1: it puts back each old value, and removes each "
               "record that was added. Nothing changes until that file is approved.")
            .arg(visible(delivery.name)));
    dialog->ask([=, this] {
        return [=, this](Client& client) -> Result<Done> {
            const ArtifactView reverse = TRY(proposeReverse(client, delivery.id));
            return Done{.then = [this, id = reverse.id] {
                emit notice(Tr::tr("The reverse has been proposed, and waits in Review."), Tone::Good,
                            Target{Place::Review, id});
            }};
        };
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
        = Tr::tr("This withdraws every unused approval of %1. What has already left cannot be called back.")
              .arg(subjectOf(delivery));
    const auto decide = [delivery](Client& client, const QString& reason) -> Result<Done> {
        const ArtifactView file = TRY(submitVerdict(
            client, TRY(Review::fetchForVerdict(client, delivery.artifact)), Action::Revoke, reason));
        return Done{file.warning.value_or(Tr::tr("Revoked. Nothing was sent."))};
    };
    auto* dialog = new ReasonDialog(m_link, this, Tr::tr("Revoke"), consequence, decide);
    dialog->markAsGrave();
    connect(dialog, &WorkDialog::succeeded, this, [this, id = delivery.artifact](const QString& sentence) {
        emit notice(sentence, Tone::Plain, Target{Place::Review, id});
    });
    dialog->open();
}

void DeliveriesScreen::lookAgain()
{
    m_link.run(
        this,
        [id
         = m_opening.isEmpty() ? QString(current().id) : m_opening](Client& client) -> Result<DeliveryView> {
            const DeliveryView delivery = TRY(deliveryCalled(client, id));
            return client.ask(ReconcileDelivery{delivery.id});
        },
        [this](const Result<DeliveryView>& delivery) {
            if (!delivery)
                emit notice(delivery.error().message, Tone::Bad);
            else if (orEmpty(delivery->seen).isEmpty()) // It was settled meanwhile.
                emit notice(delivery->detail, toneOfState(delivery->state));
            else if (delivery->state != DeliveryState::Verified)
                emit notice(orEmpty(delivery->seen) + ' '
                                + Tr::tr("That does not prove that it was lost, so ask its receiver."),
                            Tone::Warning);
            else
                emit notice(delivery->detail, Tone::Good, Target{Place::Sent, delivery->id});
        });
}

void DeliveriesScreen::mark(Action action)
{
    const bool arrived = action == Action::MarkArrived;
    const DeliveryView delivery = current();
    const QString consequence
        = arrived ? Tr::tr("You state that %1 reached %2. It will not be sent there again.")
                  : Tr::tr("You state that %1 did not reach %2. It can then be approved again.");
    const auto decide = [=](Client& client, const QString& reason) {
        return doneIf(markDelivery(client, delivery, action, reason));
    };
    auto* dialog = new ReasonDialog(
        m_link, this, arrived ? Tr::tr("Mark as arrived") : Tr::tr("Mark as lost"),
        consequence.arg(subjectOf(delivery), plainDestination(delivery.destination)), decide);
    connect(dialog, &WorkDialog::succeeded, this, [=, this] {
        if (arrived)
            emit notice(Tr::tr("Marked as arrived."), Tone::Good, Target{Place::Sent, delivery.id});
        else
            emit notice(Tr::tr("Marked as lost. It can be approved again."), Tone::Good,
                        Target{Place::Review, delivery.artifact});
    });
    dialog->open();
}

} // namespace countersign::ui
