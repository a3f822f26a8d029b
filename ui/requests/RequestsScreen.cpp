#include "requests/RequestsScreen.h"

#include "base/Tr.h"
#include "operations/Requests.h"
#include "policies/ApplyDialog.h"
#include "policy/RuleWords.h"
#include "widgets/Card.h"
#include "widgets/ReasonDialog.h"
#include "wording/PlainWords.h"

namespace countersign::ui {

namespace {

QString describeWish(const AskView& request)
{
    return request.exception ? request.address : describeUrlRule(request.address);
}

QString policyIdOf(const AskView& request)
{
    return request.tenant + '/' + request.policy;
}

} // namespace

RequestsScreen::RequestsScreen(Link& link)
    : m_link(link)
    , m_list(named(
          new RecordList<ListAsks>(
              link,
              {stateColumn<AskView>(),
               {Tr::tr("From"), 14, [&link](const AskView& each) { return link.displayName(each.asker); }},
               {Tr::tr("Asked"), 10, [](const AskView& each) { return plainTime(each.created); }},
               {Tr::tr("To allow"), 20, describeWish}},
              Tr::tr("No requests. When a task is refused an address, you or its agent can ask for it, "
                     "and an administrator answers here.")),
          "requests", Tr::tr("Requests")))
    , m_facts(named(new Facts, "requestFacts", Tr::tr("About this request")))
    , m_allow(new CommandAction(this, "allow", Tr::tr("Allow…"), Qt::CTRL | Qt::Key_Return))
    , m_draft(new CommandAction(this, "allowInDraft", Tr::tr("Allow it in a draft"), Qt::CTRL | Qt::Key_E))
    , m_decline(new CommandAction(this, "answer", Tr::tr("Decline…"), Qt::CTRL | Qt::Key_R))
    , m_showTask(new CommandAction(this, "showTask", Tr::tr("Show its task"), Qt::CTRL | Qt::Key_T))
    , m_showPolicy(new CommandAction(this, "showPolicy", Tr::tr("See the policies"), Qt::CTRL | Qt::Key_P))
{
    m_header->add(overflowButton({m_draft, m_showTask, m_showPolicy}));
    m_header->add(m_decline);
    m_header->addMain(m_allow);
    m_list->offerIfEmpty(Icon::Requests, m_showPolicy);
    m_list->setTextElideMode(Qt::ElideRight);
    m_list->records()->followWhileHidden();
    offerInContextMenu(m_list, {m_allow, m_draft, m_decline, nullptr, m_showTask, m_showPolicy});
    auto* card = new Card(Tr::tr("This request"));
    card->body()->addWidget(m_facts);
    m_detail = scrollingColumn({card});
    setPanes({{m_list, 0}, {m_detail, dp(400)}});
    auto* column = static_cast<QBoxLayout*>(layout());
    column->setSpacing(0);
    column->setStretch(0, 1);
    column->insertWidget(0, stackOf({m_header, divider()}, 0));
    setFocusProxy(m_list);

    connect(m_list, &RecordView::currentRecordChanged, this, &RequestsScreen::showCurrent);
    connect(m_list->records(), &ListModel::refreshed, this, &RequestsScreen::showCount);
    connect(m_allow, &QAction::triggered, this, &RequestsScreen::allow);
    connect(m_decline, &QAction::triggered, this, &RequestsScreen::decline);
    connect(m_draft, &QAction::triggered, this,
            [this] { emit wanted({Place::Policies, policyIdOf(current()) + '#' + current().id}); });
    connect(m_showTask, &QAction::triggered, this, [this] { emit wanted({Place::Tasks, current().task}); });
    connect(m_showPolicy, &QAction::triggered, this, [this] {
        emit wanted({Place::Policies, m_list->current() ? policyIdOf(current()) : QString()});
    });
    showCount();
    showCurrent();
}

bool RequestsScreen::mayAnswer(const AskView& request) const
{
    return request.state == AskState::Open && m_link.tenantsAs(Role::Admin).contains(request.tenant);
}

void RequestsScreen::showCount()
{
    int waiting = 0;
    for (int row = 0; row < m_list->records()->rowCount(); ++row)
        waiting += mayAnswer(m_list->records()->at(row)) ? 1 : 0;
    m_header->display(Tr::tr("Requests"),
                      waiting > 0 ? Tr::tr("%L1 waiting for your answer").arg(waiting)
                                  : Tr::tr("To allow an address, or to make an exception to a check"));
    emit waitingChanged(waiting > 0 ? QString::number(waiting) : QString());
}

void RequestsScreen::showCurrent()
{
    const AskView request = current();
    const bool isSelected = !request.id.isEmpty();
    m_detail->setVisible(isSelected);
    m_facts->display({{Tr::tr("To allow"), describeWish(request)},
                      {Tr::tr("As a rule"), request.exception ? QString() : request.address},
                      {Tr::tr("Policy"), request.policy},
                      {Tr::tr("From"), m_link.fullName(request.asker)},
                      {Tr::tr("Asked"), isSelected ? plainMoment(request.created) : QString()},
                      {Tr::tr("Reason"), request.reason},
                      {Tr::tr("Answer"), request.answer},
                      {Tr::tr("Answered by"), m_link.displayName(request.closedBy)}});
    const QString none = isSelected ? QString() : Tr::tr("No request is selected.");
    for (CommandAction* command : {m_allow, m_draft, m_decline})
        command->hideBecause(!isSelected || mayAnswer(request) ? none
                             : request.state == AskState::Open ? Tr::tr("Only an administrator can answer.")
                                                               : Tr::tr("It has been answered."));
    m_showTask->disableBecause(none);
    m_showPolicy->setText(isSelected ? Tr::tr("Show its policy") : Tr::tr("See the policies"));
}

void RequestsScreen::allow()
{
    const AskView request = current();
    m_link.run(
        this, [request](Client& client) { return client.ask(GetPolicy{request.policy, request.tenant}); },
        [this, request](const Result<PolicyView>& policy) {
            const Result<Granting> granted = policy.and_then(
                [&](const PolicyView& found) { return granting(request, orEmpty(found.text)); });
            if (!granted) {
                emit notice(granted.error().message, Tone::Bad);
                return;
            }
            auto* dialog = new ApplyDialog(m_link, this, Tr::tr("Allow this under %1").arg(policy->name),
                                           granted->text, policy->version);
            dialog->answer(request);
            dialog->announceOn(this);
            dialog->open();
        });
}

void RequestsScreen::decline()
{
    const auto close = [id = current().id](Client& client, const QString& words) {
        return doneIf(client.ask(CloseAsk{id, words}), Tr::tr("The request is answered."));
    };
    auto* dialog = new ReasonDialog(m_link, this, Tr::tr("Decline this request"),
                                    Tr::tr("This closes the request, and allows nothing."), close,
                                    {Tr::tr("It is not needed for this work"),
                                     Tr::tr("A page asked for it, and it is not to be trusted"),
                                     Tr::tr("The policy allows it already")});
    dialog->leaveUnsigned(Tr::tr("Decline"), Tr::tr("Shown to whoever asked"));
    connect(dialog, &WorkDialog::succeeded, this,
            [this](const QString& sentence) { emit notice(sentence, Tone::Good); });
    dialog->open();
}

} // namespace countersign::ui
