#include "requests/RequestsScreen.h"

#include "base/Tr.h"
#include "theme/Wording.h"
#include "widgets/Facts.h"
#include "widgets/ReasonDialog.h"

namespace countersign::ui {

RequestsScreen::RequestsScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordView(
              new RecordModel(link, "ask.list", "id",
                              {stateColumn(), textColumn(Tr::tr("From"), "asker", 14),
                               textColumn(Tr::tr("Policy"), "policy", 20),
                               textColumn(Tr::tr("Address"), "address", 20)},
                              this),
              Tr::tr("There are no requests. A refused address in a task's timeline offers to make one.")),
          "requests", Tr::tr("Requests")))
    , m_facts(named(new Facts, "requestFacts", Tr::tr("About this request")))
    , m_answer(new CommandAction(this, "answer", Tr::tr("Answer…"), Qt::CTRL | Qt::Key_R))
{
    setPanes({{titledPane(Tr::tr("Requests"), {m_answer}, m_list), 0}, {scrollingColumn({m_facts}), 340}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &RequestsScreen::showCurrent);
    connect(m_answer, &QAction::triggered, this, [this] { askForAnswer(m_link, this, m_list->current()); });
    showCurrent();
}

void RequestsScreen::showCurrent()
{
    const QJsonObject ask = m_list->current();
    const auto text = [&](const char* field) { return ask[QLatin1String(field)].toString(); };
    m_facts->display({{Tr::tr("Address"), text("address")},
                      {Tr::tr("Reason"), text("reason")},
                      {Tr::tr("Answer"), text("answer")},
                      {Tr::tr("Answered by"), text("closed_by")},
                      {Tr::tr("Asked"), describeTime(ask["created"])},
                      {Tr::tr("Task"), text("task")}});
    m_answer->disableBecause(!m_link.holds(Role::Admin) ? Tr::tr("Only an administrator can answer.")
                             : text("state") == "open"  ? ""
                                                        : Tr::tr("No open request is selected."));
}

void askForAnswer(Link& link, QWidget* parent, const QJsonObject& request)
{
    const auto close = [id = request["id"].toString()](Client& client, const QString& words) {
        return client.call("ask.close", {{"id", id}, {"answer", words}});
    };
    (new ReasonDialog(
         link, parent, Tr::tr("Answer"),
         Tr::tr("This closes the request and allows nothing. To allow the address, open the Requests "
                "tab of its policy."),
         close,
         {Tr::tr("The policy now allows it"), Tr::tr("It is not needed for this work"),
          Tr::tr("A page asked for it, and it is not to be trusted")}))
        ->open();
}

} // namespace countersign::ui
