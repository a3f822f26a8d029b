#include "deliveries/DeliveriesScreen.h"

#include "base/Json.h"
#include "base/Text.h"
#include "client/Review.h"
#include "common/Command.h"
#include "common/Facts.h"
#include "common/ReasonDialog.h"
#include "common/Wording.h"

namespace countersign::ui {

DeliveriesScreen::DeliveriesScreen(Link& link)
    : m_link(link)
    , m_list(named(new RecordView(new RecordModel(link, "delivery.list", "id",
                                                  {stateColumn(), textColumn("File", "name", 20),
                                                   textColumn("Approved by", "approvers", 14),
                                                   timeColumn("Approved", "created"),
                                                   textColumn("Destination", "destination", 20)},
                                                  this),
                                  "There are no deliveries that you may see. Each approval makes one."),
                   "deliveries", "Deliveries"))
    , m_facts(new Facts)
    , m_open(new Command(this, "openFile", "Open file", QKeySequence::Open))
    , m_revoke(new Command(this, "revoke", "Revoke…", Qt::CTRL | Qt::Key_R))
    , m_lookAgain(new Command(this, "lookAgain", "Look again", Qt::CTRL | Qt::Key_L))
    , m_markArrived(new Command(this, "markArrived", "Mark arrived…", Qt::CTRL | Qt::SHIFT | Qt::Key_A))
    , m_markLost(new Command(this, "markLost", "Mark lost…", Qt::CTRL | Qt::SHIFT | Qt::Key_L))
{
    setPanes(
        {{titledPane("Deliveries", {m_open, m_revoke, m_lookAgain, m_markArrived, m_markLost}, m_list), 0},
         {scrollingColumn({m_facts}), 340}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &DeliveriesScreen::showCurrent);
    connect(m_open, &QAction::triggered, this,
            [this] { emit artifactWanted(m_list->current()["artifact"].toString()); });
    connect(m_revoke, &QAction::triggered, this, &DeliveriesScreen::revoke);
    connect(m_lookAgain, &QAction::triggered, this, &DeliveriesScreen::lookAgain);
    connect(m_markArrived, &QAction::triggered, this, [this] { mark(Action::MarkArrived); });
    connect(m_markLost, &QAction::triggered, this, [this] { mark(Action::MarkLost); });
    showCurrent();
}

void DeliveriesScreen::showCurrent()
{
    const QJsonObject delivery = m_list->current();
    const auto text = [&](const char* field) { return delivery[QLatin1String(field)].toString(); };
    const QString state = text("state");
    m_facts->display({{"State", describeState(state)},
                      {"Outcome", text("detail")},
                      {"Leaves at", state == "waiting" ? describeTime(delivery["due"]) : QString()},
                      {"File", text("name")},
                      {"Destination", text("destination")},
                      {"Effect", text("effect")},
                      {"Approved by", stringsOf(delivery["approvers"]).join(", ")},
                      {"Delivery", text("id")},
                      {"Artifact", text("artifact")},
                      {"SHA-256", text("sha256")}});

    const bool reviews = m_link.holds(Role::Analyst) || m_link.holds(Role::Security);
    m_open->disableBecause(delivery.isEmpty() ? "No delivery is selected."
                           : reviews          ? ""
                                              : "Only reviewers see what is in a file.");
    const auto unless = [&](const QString& needed, const QString& otherwise) -> QString {
        if (!m_link.holds(Role::Analyst))
            return "Only an analyst can do this.";
        return state == needed ? QString() : otherwise;
    };
    m_revoke->disableBecause(unless("waiting", "Only a delivery that is still waiting can be revoked."));
    for (Command* command : {m_lookAgain, m_markArrived, m_markLost})
        command->disableBecause(unless("uncertain", "This is for a delivery whose outcome is uncertain."));
}

void DeliveriesScreen::revoke()
{
    const QJsonObject delivery = m_list->current();
    const QString consequence
        = QString("Every unspent approval of %1 will be void. What has already left cannot be called back.")
              .arg(visible(delivery["name"].toString()));
    const auto decide = [delivery](Session& session, const QString& reason) -> Result<QJsonObject> {
        return submitVerdict(session, TRY(Review::fetch(session, delivery["artifact"].toString())),
                             Action::Revoke, reason);
    };
    (new ReasonDialog(m_link, this, "Revoke", consequence, decide))->open();
}

void DeliveriesScreen::lookAgain()
{
    m_link.run(
        this,
        [id = m_list->current()["id"].toString()](Session& session) {
            return session.call("delivery.reconcile", {{"id", id}});
        },
        [this](const Result<QJsonObject>& delivery) {
            if (!delivery)
                emit notice(delivery.error().message, Tone::Bad);
            else if (delivery->value("state") == "uncertain")
                emit notice(
                    "It is not there now, but may have been collected. Ask its receiver, then mark it.",
                    Tone::Warning);
            else
                emit notice(delivery->value("detail").toString(), Tone::Good);
        });
}

void DeliveriesScreen::mark(Action action)
{
    const bool arrived = action == Action::MarkArrived;
    const QJsonObject delivery = m_list->current();
    const QString consequence = arrived
                                    ? "You state that %1 reached %2. It will not be sent there again."
                                    : "You state that %1 never reached %2. It can then be approved again.";
    const auto decide = [=](Session& session, const QString& reason) {
        return markDelivery(session, delivery, action, reason);
    };
    (new ReasonDialog(
         m_link, this, arrived ? "Mark arrived" : "Mark lost",
         consequence.arg(visible(delivery["name"].toString()), delivery["destination"].toString()), decide))
        ->open();
}

} // namespace countersign::ui
