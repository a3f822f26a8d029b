#include "people/PeopleScreen.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "people/PeopleDialogs.h"
#include "people/TenantDialogs.h"
#include "theme/Wording.h"
#include "widgets/CommandAction.h"

#include <QGridLayout>

#include <algorithm>

namespace countersign::ui {

namespace {

QString tenantsText(const QJsonObject& principal)
{
    return tenantsOf(principal).join(", ");
}

QString rolesText(const QJsonObject& record)
{
    return record["replaces_key"].toBool() ? Tr::tr("The same, with a new key")
                                           : describeTerms(stringsOf(record["roles"]));
}

Facts::List factsOfPerson(const QJsonObject& person)
{
    Facts::List facts{{Tr::tr("Name"), person["name"].toString()},
                      {Tr::tr("Key"), person["fingerprint"].toString()}};
    for (const QJsonObject& grant : objectsOf(person["grants"])) {
        const QString where = grant["tenant"] == "" ? Tr::tr("every tenant") : grant["tenant"].toString();
        facts.emplace_back(Tr::tr("Role"), Tr::tr("%1 in %2, since %3")
                                               .arg(describeTerms({grant["role"].toString()}), where,
                                                    describeTime(grant["since"])));
    }
    return facts;
}

Facts::List factsOfTenant(const QJsonObject& tenant)
{
    Facts::List facts{{Tr::tr("Name"), tenant["name"].toString()}};
    for (const QString& folder : stringsOf(tenant["folders"]))
        facts.emplace_back(Tr::tr("Folder"), folder);
    if (const qint64 cells = tenant["max_cells"].toInteger(); cells > 0)
        facts.emplace_back(Tr::tr("Cells at once"), QString::number(cells));
    if (const qint64 bytes = tenant["max_bytes"].toInteger(); bytes > 0)
        facts.emplace_back(Tr::tr("Storage"), describeSize(bytes));
    return facts;
}

QString foldersText(bool isTeams, const QJsonObject& tenant)
{
    const QString folders = stringsOf(tenant["folders"]).join(", ");
    return !folders.isEmpty() ? folders : isTeams ? Tr::tr("None") : Tr::tr("Any outside Countersign's home");
}

} // namespace

PeopleScreen::PeopleScreen(Link& link)
    : m_link(link)
    , m_tabs(named(new QTabWidget, "tabs", Tr::tr("Kinds of record")))
{
    const auto list = [&](const QString& name, const QString& op, const QJsonObject& arguments,
                          const std::vector<RecordColumn>& columns, const QString& ifEmpty) {
        auto* model = new RecordModel(link, op, op == "tenant.list" ? "name" : "id", columns, this);
        model->setArguments(arguments);
        return named(new RecordView(model, ifEmpty, Tr::tr("Only an administrator sees these.")), name, {});
    };
    const std::vector managers{Role::Admin, Role::Operator};
    const RecordColumn name = textColumn(Tr::tr("Name"), "name", 20);
    const QKeySequence change = Qt::CTRL | Qt::Key_E;
    const bool isTeams = link.home().isTeams();
    const Deed enrol{"add",
                     isTeams ? Tr::tr("Invite a person…") : Tr::tr("Add a person…"),
                     QKeySequence::New,
                     Icon::Add,
                     isTeams ? askToInvite : askForRoles,
                     managers};
    const RecordColumn roles{Tr::tr("Roles"), 34, rolesText};
    addTab(
        Tr::tr("People"),
        list(
            "people", "principal.list", {{"agents", false}},
            {name, roles, {Tr::tr("Tenants"), 14, tenantsText}, textColumn(Tr::tr("Key"), "fingerprint", 10)},
            Tr::tr("There is nobody.")),
        {{"remove", Tr::tr("Remove…"), QKeySequence::Delete, Icon::Remove, askToRemovePerson, managers},
         {"replaceKey", Tr::tr("Replace key…"), Qt::CTRL | Qt::Key_K, Icon::Key, askToReplaceKey, {}},
         {"change", Tr::tr("Change roles…"), change, Icon::Edit, askForRoles, managers},
         enrol},
        factsOfPerson);
    if (isTeams)
        addTab(Tr::tr("Invitations"),
               list("invitations", "invitation.list", {},
                    {name, roles, textColumn(Tr::tr("Tenant"), "tenant", 14),
                     timeColumn(Tr::tr("Good until"), "expires")},
                    Tr::tr("No invitation is open.")),
               {{"remove", Tr::tr("Withdraw…"), QKeySequence::Delete, Icon::Remove, askToWithdraw, managers},
                enrol},
               {});
    addTab(
        Tr::tr("Agents"),
        list("agents", "principal.list", {{"agents", true}}, {name, {Tr::tr("Tenant"), 14, tenantsText}},
             Tr::tr("There are no agents. Add one, to give a program a token with which to ask for work.")),
        {{"remove", Tr::tr("Remove…"), QKeySequence::Delete, Icon::Remove, askToRemoveAgent, {Role::Admin}},
         {"add", Tr::tr("Add an agent…"), QKeySequence::New, Icon::Add, askForAgent, {Role::Admin}}},
        factsOfPerson);
    addTab(
        Tr::tr("Secrets"),
        list("secrets", "secret.list", {},
             {name, textColumn(Tr::tr("Tenant"), "tenant", 14), timeColumn(Tr::tr("Stored"), "set")},
             Tr::tr("There are no secrets. Add one for a site or a destination that needs a login.")),
        {{"remove", Tr::tr("Remove…"), QKeySequence::Delete, Icon::Remove, askToRemoveSecret, {Role::Admin}},
         {"change", Tr::tr("Replace…"), change, Icon::Edit, askForSecret, {Role::Admin}},
         {"add", Tr::tr("Add a secret…"), QKeySequence::New, Icon::Add, askForSecret, {Role::Admin}}},
        {});
    addTab(Tr::tr("Tenants"),
           list("tenants", "tenant.list", {},
                {name, {Tr::tr("Folders"), 20, std::bind_front(foldersText, isTeams)}},
                Tr::tr("There are no tenants.")),
           {{"change", Tr::tr("Folders and quotas…"), change, Icon::Edit, askForTenant, {Role::Operator}},
            {"add", Tr::tr("Add a tenant…"), QKeySequence::New, Icon::Add, askForTenant, {Role::Operator}}},
           factsOfTenant);
    setPanes({{titledPane(Tr::tr("People"), {}, m_tabs), 0}});
    const auto followTab = [this] { setFocusProxy(m_tabs->currentWidget()); };
    connect(m_tabs, &QTabWidget::currentChanged, this, followTab);
    followTab();
}

void PeopleScreen::addTab(const QString& title, RecordView* list, const std::vector<Deed>& deeds,
                          const std::function<Facts::List(const QJsonObject&)>& factsOf)
{
    auto* tab = new QWidget;
    list->setAccessibleName(title);
    QList<CommandAction*> commands;
    for (const Deed& deed : deeds) {
        auto* command
            = commands.emplace_back(new CommandAction(tab, deed.name, deed.text, deed.shortcut, deed.icon));
        const bool adds = deed.name == "add";
        const auto update = [=, this] {
            const bool may = deed.roles.empty() || std::ranges::any_of(deed.roles, [this](Role role) {
                                 return m_link.holds(role);
                             });
            const QString refusal = deed.roles == std::vector{Role::Operator}
                                        ? Tr::tr("Only the operator can do this.")
                                        : Tr::tr("Only an administrator can do this.");
            command->disableBecause(!may                                 ? refusal
                                    : adds || !list->current().isEmpty() ? ""
                                                                         : Tr::tr("Nothing is selected."));
        };
        connect(list, &RecordView::currentRecordChanged, command, update);
        update();
        connect(command, &QAction::triggered, this, [=, this] {
            connect(deed.ask(m_link, this, adds ? QJsonObject() : list->current()), &WorkDialog::succeeded,
                    this, [this](const QJsonObject& answer) {
                        emit notice(answer["sentence"].toString(), Tone::Good);
                        if (answer.contains("fingerprint"))
                            emit keysChanged(answer["name"].toString(), answer["fingerprint"].toString());
                    });
        });
    }
    auto* grid = new QGridLayout(tab);
    grid->setContentsMargins({});
    grid->setSpacing(0);
    grid->addWidget(titleBar(new QWidget, commands), 0, 0, 1, 2);
    grid->addWidget(list, 1, 0);
    grid->setRowStretch(1, 1);
    if (factsOf) {
        auto* facts = named(new Facts, "recordFacts", Tr::tr("About this one"));
        QWidget* side = scrollingColumn({facts});
        side->setFixedWidth(44 * fontMetrics().horizontalAdvance('0'));
        grid->addWidget(side, 1, 1);
        connect(list, &RecordView::currentRecordChanged, facts,
                [=] { facts->display(factsOf(list->current())); });
    }
    tab->setFocusProxy(list);
    tab->setAutoFillBackground(true);
    m_tabs->addTab(tab, title);
}

} // namespace countersign::ui
