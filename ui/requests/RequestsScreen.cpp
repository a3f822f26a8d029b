#include "requests/RequestsScreen.h"

#include "common/Facts.h"
#include "common/ReasonDialog.h"
#include "common/Wording.h"

namespace countersign::ui {

RequestsScreen::RequestsScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordView(
              new RecordModel(link, "ask.list", "id",
                              {stateColumn(), textColumn("From", "asker", 14),
                               textColumn("Policy", "policy", 20), textColumn("Address", "address", 20)},
                              this),
              "There are no requests. A refused address in a task's timeline offers to make one."),
          "requests", "Requests"))
    , m_facts(named(new Facts, "requestFacts", "About this request"))
    , m_answer(new Command(this, "answer", "Answer…", Qt::CTRL | Qt::Key_R))
{
    setPanes({{titledPane("Requests", {m_answer}, m_list), 0}, {scrollingColumn({m_facts}), 340}});
    setFocusProxy(m_list);
    connect(m_list, &RecordView::currentRecordChanged, this, &RequestsScreen::showCurrent);
    connect(m_answer, &QAction::triggered, this, &RequestsScreen::answer);
    showCurrent();
}

void RequestsScreen::showCurrent()
{
    const QJsonObject ask = m_list->current();
    const auto text = [&](const char* field) { return ask[QLatin1String(field)].toString(); };
    m_facts->display({{"Address", text("address")},
                      {"Reason", text("reason")},
                      {"Answer", text("answer")},
                      {"Answered by", text("closed_by")},
                      {"Asked", describeTime(ask["created"])},
                      {"Task", text("task")}});
    m_answer->disableBecause(!m_link.holds(Role::Admin) ? "Only an administrator can answer."
                             : text("state") == "open"  ? ""
                                                        : "No open request is selected.");
}

void RequestsScreen::answer()
{
    const auto close = [id = m_list->current()["id"].toString()](Session& session, const QString& words) {
        return session.call("ask.close", {{"id", id}, {"answer", words}});
    };
    (new ReasonDialog(m_link, this, "Answer",
                      "This closes the request and allows nothing. To allow the address, apply a new version "
                      "of the policy.",
                      close,
                      {"The policy now allows it", "It is not needed for this work",
                       "A page asked for it, and it is not to be trusted"}))
        ->open();
}

} // namespace countersign::ui
