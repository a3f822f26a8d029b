#include "people/PeopleScreen.h"

#include "base/Text.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "people/AgentDialogs.h"
#include "people/PeopleDialogs.h"
#include "people/PeopleTab.h"
#include "people/SecurityKeyDialog.h"
#include "people/TenantDialogs.h"
#include "widgets/CommandAction.h"
#include "widgets/PageHeader.h"
#include "widgets/Paragraph.h"
#include "wording/PlainWords.h"

#include <QLineEdit>
#include <QTabWidget>

namespace countersign::ui {
namespace {

constexpr QKeyCombination kChangeKeys = Qt::CTRL | Qt::Key_E;

QString tenantsText(const PrincipalView& principal)
{
    return principal.tenants().join(", ");
}

constexpr auto calledBy = [](const auto& account) { return account.displayName.value_or(account.name); };
constexpr auto quietTone = [](const auto&) { return Tone::Muted; };

QString rolesHeld(const PrincipalView& person)
{
    return capitalised(describeTerms(namesOfAll(person.roles)));
}

QString rolesOffered(const InvitationView& invitation)
{
    return invitation.replacesKey ? Tr::tr("The same, with a new key")
                                  : capitalised(describeTerms(invitation.roles));
}

template <class Request>
RecordList<Request>* makeList(Link& link, const QString& name, const Request& request,
                              const typename RecordModel<Request>::Columns& columns, const QString& ifEmpty)
{
    auto* list = new RecordList<Request>(link, columns, ifEmpty, Tr::tr("Only an administrator sees these."));
    list->records()->setRequest(request);
    return named(list, name, {});
}

PeopleTab::About aboutPerson(const PrincipalView& person)
{
    Facts::List facts{{Tr::tr("Signs as"), person.name}};
    for (const Grant& grant : person.grants) {
        const QString where = grant.tenant.isEmpty() ? Tr::tr("every tenant") : grant.tenant;
        facts.emplace_back(capitalised(describeTerms({nameOf(grant.role)})),
                           Tr::tr("In %1, since %2").arg(where, plainTime(grant.since)));
    }
    facts.emplace_back(Tr::tr("Security key"),
                       person.securityKey ? person.securityKey->fingerprint() : Tr::tr("None"));
    return {calledBy(person), facts, orEmpty(person.fingerprint)};
}

PeopleTab::About aboutTenant(const TenantView& tenant)
{
    const QString usual = Tr::tr("No quota of its own");
    Facts::List facts{
        {Tr::tr("Tasks at once"), tenant.maxCells > 0 ? QString::number(tenant.maxCells) : usual},
        {Tr::tr("Storage"), tenant.maxBytes > 0 ? describeSize(tenant.maxBytes) : usual}};
    for (const QString& folder : tenant.folders)
        facts.emplace_back(Tr::tr("Folder"), folder);
    return {tenant.name, facts};
}

QString foldersText(bool isTeams, const TenantView& tenant)
{
    const QString folders = tenant.folders.join(", ");
    return !folders.isEmpty() ? folders : isTeams ? Tr::tr("None") : Tr::tr("Any outside Countersign's home");
}

} // namespace

PeopleScreen::PeopleScreen(Link& link)
    : m_link(link)
    , m_header(new PageHeader)
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Kinds of record")))
{
    setPanes({{stackOf({m_header, m_tabs}, 1), 0}});
    addPeople();
    if (link.home().isTeams())
        addInvitations();
    addAgents();
    addSecrets();
    addTenants();
}

void PeopleScreen::open(const QString& account)
{
    for (RecordList<ListPrincipals>* list : {m_agents, m_people}) {
        for (int row = 0; row < list->records()->rowCount(); ++row) {
            if (list->records()->at(row).name != account)
                continue;
            m_tabs->setCurrentWidget(list->parentWidget());
            list->reveal(list->records()->at(row).id);
            list->setFocus();
        }
    }
}

void PeopleScreen::offer(CommandAction* command, const std::function<WorkDialog*()>& ask, News news)
{
    connect(command, &QAction::triggered, this, [=, this] {
        m_tabs->setCurrentWidget(qobject_cast<QWidget*>(command->parent()));
        const WorkDialog* dialog = ask();
        connect(dialog, &WorkDialog::succeeded, this, [=, this](const QString& sentence) {
            if (news == News::LinksToAccount)
                emit notice(sentence, Tone::Good,
                            Target{Place::People, dialog->findChild<QLineEdit*>("name")->text().trimmed()});
            else if (!sentence.isEmpty())
                emit notice(sentence, Tone::Good);
        });
    });
}

void PeopleScreen::addTab(PeopleTab* tab, const QString& title, const QString& summary)
{
    QWidget* buttons = tab->makeButtons();
    m_header->add(buttons);
    buttons->hide();
    tab->focusProxy()->setAccessibleName(title);
    connect(m_tabs, &QTabWidget::currentChanged, this, [=, this] {
        buttons->setVisible(m_tabs->currentWidget() == tab);
        if (m_tabs->currentWidget() != tab)
            return;
        m_header->display(Tr::tr("People"), summary);
        setFocusProxy(tab);
    });
    m_tabs->addTab(tab, title);
}

void PeopleScreen::addPeople()
{
    m_people = makeList(m_link, "people", ListPrincipals{.agents = false},
                        {{Tr::tr("Name"), 22, calledBy},
                         {Tr::tr("Account"), 16, &PrincipalView::name, quietTone},
                         {Tr::tr("Roles"), 36, rolesHeld},
                         {Tr::tr("Tenants"), 10, tenantsText, quietTone}},
                        Tr::tr("There is nobody."));
    auto* tab = new PeopleTab(m_link, m_people, Icon::People);
    const std::vector managers{Role::Admin, Role::Operator};
    const auto current = [this] { return orEmpty(m_people->current()); };
    const bool isTeams = m_link.home().isTeams();
    offer(
        tab->addCommand("addPerson", isTeams ? Tr::tr("Invite a person…") : Tr::tr("Add a person…"),
                        QKeySequence::New, managers),
        [=, this] { return isTeams ? askToInvite(m_link, this) : askForRoles(m_link, this, {}); },
        isTeams ? News::Plain : News::LinksToAccount);
    offer(tab->addCommand("change", Tr::tr("Change roles…"), kChangeKeys, managers),
          [=, this] { return askForRoles(m_link, this, current()); });
    offer(tab->addCommand("rename", Tr::tr("Change display name…"), Qt::Key_F2, {}),
          [=, this] { return askForDisplayName(m_link, this, current().name); });
    offer(tab->addCommand("replaceKey", Tr::tr("Replace key…"), Qt::CTRL | Qt::SHIFT | Qt::Key_K, {}),
          [=, this] { return askToReplaceKey(m_link, this, current()); });
    const auto askForSecurityKey = [this](const PrincipalView& person) {
        auto* dialog = new SecurityKeyDialog(m_link, this, person);
        dialog->open();
        return dialog;
    };
    offer(tab->addCommand("securityKey", Tr::tr("Security key…"), Qt::CTRL | Qt::SHIFT | Qt::Key_Y, {}),
          [=] { return askForSecurityKey(current()); });
    offer(tab->addCommand("remove", Tr::tr("Remove…"), QKeySequence::Delete, managers),
          [=, this] { return askToRemovePerson(m_link, this, current()); });
    tab->describeWith([=] { return aboutPerson(current()); });
    addTab(tab, Tr::tr("People"),
           Tr::tr("Each person signs with a key of their own, and sees what their roles allow."));

    const auto addOwnCommand = [tab](const QString& name, const QString& text, Icon icon) {
        auto* own = new CommandAction(tab, name, text, {}, icon);
        own->setProperty("isGlobal", true);
        own->dropButton();
        return own;
    };
    offer(addOwnCommand("nameMyself", Tr::tr("Change my display name…"), Icon::Edit),
          [this] { return askForDisplayName(m_link, this, m_link.person()); });
    offer(addOwnCommand("ownSecurityKey", Tr::tr("My security key…"), Icon::Key),
          [=, this] { return askForSecurityKey(m_link.profile()); });
}

void PeopleScreen::addInvitations()
{
    auto* list = makeList(m_link, "invitations", ListInvitations(),
                          {{Tr::tr("Name"), 22, calledBy},
                           {Tr::tr("Account"), 16, &InvitationView::name, quietTone},
                           {Tr::tr("Roles"), 36, rolesOffered},
                           {Tr::tr("Tenant"), 14, &InvitationView::tenant, quietTone},
                           timeColumn(Tr::tr("Good until"), &InvitationView::expires)},
                          Tr::tr("No invitation is open. One is listed here until it is used, or expires."));
    auto* tab = new PeopleTab(m_link, list, Icon::People);
    const std::vector managers{Role::Admin, Role::Operator};
    CommandAction* invite
        = tab->addCommand("invite", Tr::tr("Invite a person…"), QKeySequence::New, managers);
    invite->setProperty("isGlobal", false); // The first tab has the same.
    offer(invite, [this] { return askToInvite(m_link, this); });
    offer(tab->addCommand("remove", Tr::tr("Withdraw…"), QKeySequence::Delete, managers),
          [=, this] { return askToWithdraw(m_link, this, orEmpty(list->current())); });
    addTab(tab, Tr::tr("Invitations"),
           Tr::tr("An invitation lets one person join from their own machine, once."));
}

void PeopleScreen::addAgents()
{
    const auto added = [](const PrincipalView& agent) {
        return agent.grants.empty() ? QString() : capitalised(plainMoment(agent.grants.front().since));
    };
    m_agents = makeList(
        m_link, "agents", ListPrincipals{.agents = true},
        {{Tr::tr("Name"), 30, &PrincipalView::name},
         {Tr::tr("Tenant"), 18, tenantsText, quietTone},
         {Tr::tr("Added"), 18, added, quietTone}},
        Tr::tr("There are no agents. Add one, to give a program a token with which to ask for work."));
    auto* tab = new PeopleTab(m_link, m_agents, Icon::Agent);
    offer(
        tab->addCommand("addAgent", Tr::tr("Add an agent…"), QKeySequence::New, {Role::Admin}),
        [this] { return askForAgent(m_link, this); }, News::LinksToAccount);
    offer(tab->addCommand("putOnPolicy", Tr::tr("Put on a policy…"), kChangeKeys, {Role::Admin}),
          [this] { return askToPutOnPolicy(m_link, this, orEmpty(m_agents->current())); });
    offer(tab->addCommand("remove", Tr::tr("Remove…"), QKeySequence::Delete, {Role::Admin}),
          [this] { return askToRemoveAgent(m_link, this, orEmpty(m_agents->current())); });
    addTab(tab, Tr::tr("Agents"),
           Tr::tr("An agent asks for work under the policies that list it. It never decides anything."));
}

void PeopleScreen::addSecrets()
{
    auto* list = makeList(
        m_link, "secrets", ListSecrets(),
        {{Tr::tr("Name"), 30, &SecretView::name},
         {Tr::tr("Tenant"), 18, &SecretView::tenant, quietTone},
         {Tr::tr("Stored"), 18, [](const SecretView& secret) { return capitalised(plainMoment(secret.set)); },
          quietTone}},
        Tr::tr("There are no secrets. Add one for a site or a destination that needs a login."));
    auto* tab = new PeopleTab(m_link, list, Icon::Key);
    offer(tab->addCommand("addSecret", Tr::tr("Add a secret…"), QKeySequence::New, {Role::Admin}),
          [this] { return askForSecret(m_link, this, {}); });
    offer(tab->addCommand("change", Tr::tr("Replace…"), kChangeKeys, {Role::Admin}),
          [=, this] { return askForSecret(m_link, this, orEmpty(list->current())); });
    offer(tab->addCommand("remove", Tr::tr("Remove…"), QKeySequence::Delete, {Role::Admin}),
          [=, this] { return askToRemoveSecret(m_link, this, orEmpty(list->current())); });
    addTab(tab, Tr::tr("Secrets"),
           Tr::tr("Passwords and keys that policies name. No task sees one, and nobody can read one back."));
}

void PeopleScreen::addTenants()
{
    auto* list = makeList(m_link, "tenants", ListTenants(),
                          {{Tr::tr("Name"), 22, &TenantView::name},
                           {Tr::tr("Folders"), 20, std::bind_front(foldersText, m_link.home().isTeams())}},
                          Tr::tr("There are no tenants."));
    auto* tab = new PeopleTab(m_link, list, Icon::Folder);
    offer(tab->addCommand("addTenant", Tr::tr("Add a tenant…"), QKeySequence::New, {Role::Operator}),
          [this] { return askForTenant(m_link, this, {}); });
    offer(tab->addCommand("change", Tr::tr("Folders and quotas…"), kChangeKeys, {Role::Operator}),
          [=, this] { return askForTenant(m_link, this, orEmpty(list->current())); });
    tab->describeWith([=] { return aboutTenant(orEmpty(list->current())); });
    addTab(tab, Tr::tr("Tenants"),
           Tr::tr("Teams that share this installation, but none of their files, policies or secrets."));
}

} // namespace countersign::ui
