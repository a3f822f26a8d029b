
#include "people/PeopleDialogs.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "client/Administration.h"
#include "common/Screen.h"
#include "people/KeyChoice.h"
#include "policies/FieldEditor.h"

#include "common/TextView.h"
#include <QCheckBox>
#include <QClipboard>
#include <QFontDatabase>
#include <QGuiApplication>
#include <QHBoxLayout>
#include <QJsonDocument>
#include <QPlainTextEdit>
#include <QPushButton>

namespace countersign::ui {

namespace {

using Work = RequestDialog::Work;

Result<QJsonObject> saying(const QString& sentence, Result<QJsonObject> answer)
{
    if (answer)
        answer->insert("sentence", sentence);
    return answer;
}

QLineEdit* addNameRow(RequestDialog* dialog, const QJsonObject& record)
{
    auto* name = named(new QLineEdit(record["name"].toString()), "name", {});
    name->setPlaceholderText(Tr::tr("Letters, digits, dots, dashes and underscores"));
    name->setEnabled(record.isEmpty());
    dialog->addRow(Tr::tr("Name"), name);
    return name;
}

QComboBox* addTenantRow(RequestDialog* dialog, const QStringList& tenants)
{
    auto* tenant = named(new QComboBox, "tenant", {});
    tenant->addItems(tenants);
    dialog->addRow(Tr::tr("Tenant"), tenant);
    return tenant;
}

/// The operator's role is among them whatever the tenant.
QStringList rolesIn(const QJsonObject& person, const QString& tenant)
{
    QStringList roles;
    for (const QJsonObject& grant : objectsOf(person["grants"])) {
        if (grant["tenant"] == tenant || grant["tenant"] == "")
            roles << grant["role"].toString();
    }
    return roles;
}

QMap<QString, QCheckBox*> addRoleRows(RequestDialog* dialog, bool offersOperator)
{
    const std::vector<std::pair<Role, QString>> roles{
        {Role::Analyst, Tr::tr("Analyst: reviews and approves")},
        {Role::Security, Tr::tr("Security: releases from quarantine, and pauses")},
        {Role::Admin, Tr::tr("Administrator: edits policies and people, and sees no content")},
        {Role::Support, Tr::tr("Support: sees identifiers and states")},
        {Role::Operator, Tr::tr("Operator: looks after every tenant, and the backups")}};
    QMap<QString, QCheckBox*> boxes;
    QList<QWidget*> parts;
    for (const auto& [role, words] : roles) {
        if (role != Role::Operator || offersOperator)
            parts << *boxes.insert(nameOf(role), named(new QCheckBox(words), "role." + nameOf(role), words));
    }
    dialog->addRow(Tr::tr("Roles"), stackOf(parts, -1));
    return boxes;
}

/// New roles are given first, so that a refusal never leaves someone with fewer than either list has.
Result<QJsonObject> changeRoles(Session& session, const QJsonObject& person, const Enrolment& wanted)
{
    const QStringList held = rolesIn(person, wanted.tenant);
    Enrolment gained = wanted;
    gained.roles.removeIf([&](const QString& role) { return held.contains(role); });
    if (!gained.roles.isEmpty())
        TRY(enrolPerson(session, gained, TRY(PublicKey::fromPem(person["public_key_pem"].toString()))));
    Enrolment lost{wanted.name, wanted.tenant, held};
    lost.roles.removeIf([&](const QString& role) { return wanted.roles.contains(role); });
    const bool losesOperator = lost.roles.removeOne(nameOf(Role::Operator));
    if (!lost.roles.isEmpty())
        TRY(removePerson(session, lost));
    return losesOperator ? removePerson(session, {wanted.name, {}, {nameOf(Role::Operator)}}) : QJsonObject();
}

void showToken(QWidget* parent, const Home& home, const QJsonObject& agent)
{
    auto* dialog = new QDialog(parent);
    dialog->setWindowTitle(Tr::tr("The token of %1").arg(agent["name"].toString()));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    const QString line = "COUNTERSIGN_TOKEN=" + agent["token"].toString();
    auto* token = named(new Paragraph(line), "token", Tr::tr("The token"));
    token->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    const QString configuration
        = QString::fromUtf8(QJsonDocument(mcpConfiguration(home, agent["token"].toString())).toJson());
    auto* forMcp = new TextView("mcpConfiguration", Tr::tr("Configuration for an MCP client"));
    forMcp->display(configuration, {});
    forMcp->setMinimumHeight(19 * forMcp->fontMetrics().height());
    const auto copying = [dialog](const QString& text, const QString& name, const QString& label) {
        auto* button = named(new QPushButton(label), name, label);
        QObject::connect(button, &QPushButton::clicked, dialog, [=] {
            QGuiApplication::clipboard()->setText(text);
            dialog->accept();
        });
        return button;
    };
    QVBoxLayout* layout = layOutDialog(
        dialog,
        {new Paragraph(Tr::tr("Give the agent this setting. It is shown only now, and only its hash is "
                              "kept. Then list the agent among a policy's requesters.")),
         token,
         new Paragraph(Tr::tr("Or paste this into the configuration of an MCP client on this machine.")),
         forMcp},
        copying(line, "confirm", Tr::tr("Copy the token")));
    QPushButton* copyConfiguration
        = copying(configuration, "copyConfiguration", Tr::tr("Copy the configuration"));
    copyConfiguration->setAutoDefault(false);
    auto* buttons = layout->findChild<QHBoxLayout*>();
    buttons->insertWidget(buttons->count() - 1, copyConfiguration);
    dialog->findChild<QPushButton*>("cancel")->setText(Tr::tr("Close"));
    dialog->findChild<QPushButton*>("confirm")->setFocus();
    dialog->open();
}

WorkDialog* askToRemoveNamed(Link& link, QWidget* parent, Action action, const QString& name,
                             const QString& tenant, const QString& consequence)
{
    auto* dialog = new RequestDialog(link, parent, Tr::tr("Remove %1").arg(name), Tr::tr("Sign and remove"),
                                     consequence);
    dialog->ask([=] {
        return [=](Session& session) {
            return saying(Tr::tr("%1 was removed.").arg(name), removeNamed(session, action, name, tenant));
        };
    });
    return dialog;
}

} // namespace

WorkDialog* askForRoles(Link& link, QWidget* parent, const QJsonObject& person)
{
    auto* dialog
        = person.isEmpty()
              ? new RequestDialog(link, parent, Tr::tr("Add a person"), Tr::tr("Sign and add"),
                                  Tr::tr("They sign their decisions with a key of their own. Someone who "
                                         "is here already keeps theirs."))
              : new RequestDialog(link, parent, Tr::tr("Change roles"), Tr::tr("Sign and change"),
                                  Tr::tr("An analyst who loses that role loses their unspent approvals at "
                                         "once. Giving it back does not revive them."));
    const QLineEdit* name = addNameRow(dialog, person);
    QComboBox* tenant = addTenantRow(dialog, link.tenantsAs(Role::Admin));
    const QMap<QString, QCheckBox*> boxes = addRoleRows(dialog, link.holds(Role::Operator));
    const auto showHeld = [=] {
        for (auto box = boxes.begin(); box != boxes.end() && !person.isEmpty(); ++box)
            (*box)->setChecked(rolesIn(person, tenant->currentText()).contains(box.key()));
    };
    QObject::connect(tenant, &QComboBox::currentIndexChanged, dialog, showHeld);
    tenant->setCurrentText(tenantsOf(person).value(0));
    showHeld();
    if (link.holds(Role::Operator))
        link.run(
            dialog, [](Session& session) { return session.list("tenant.list"); },
            [=](const Result<QJsonArray>& all) {
                for (const QJsonObject& each : objectsOf(all.value_or(QJsonArray()))) {
                    if (tenant->findText(each["name"].toString()) < 0)
                        tenant->addItem(each["name"].toString());
                }
                tenant->setCurrentText(tenantsOf(person).value(0));
            });
    const std::optional<KeyChoice> key
        = person.isEmpty() ? std::optional(KeyChoice(dialog, link.home())) : std::nullopt;

    dialog->ask([=]() -> Result<Work> {
        Enrolment wanted{name->text().trimmed(), tenant->currentText(), boxes.keys()};
        wanted.roles.removeIf([&](const QString& role) { return !boxes[role]->isChecked(); });
        if (!key)
            return [=](Session& session) {
                return saying(Tr::tr("The roles of %1 were changed.").arg(wanted.name),
                              changeRoles(session, person, wanted));
            };
        TRY(checkName(wanted.name, Tr::tr("a person")));
        return [wanted, chosen = TRY(key->chosen())](Session& session) {
            return saying(Tr::tr("%1 was added.").arg(wanted.name),
                          chosen.given ? enrolPerson(session, wanted, *chosen.given)
                                       : enrolPerson(session, wanted, chosen.keys, chosen.place));
        };
    });
    return dialog;
}

WorkDialog* askToReplaceKey(Link& link, QWidget* parent, const QJsonObject& person)
{
    const QString name = person["name"].toString();
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Replace the key of %1").arg(name), Tr::tr("Sign and replace"),
        Tr::tr("The old key stops working at once, and its unspent approvals become void. What "
               "it signed before still verifies."));
    dialog->ask([name, key = KeyChoice(dialog, link.home())]() -> Result<Work> {
        return [name, chosen = TRY(key.chosen())](Session& session) {
            return saying(Tr::tr("%1 has a new key.").arg(name),
                          chosen.given ? replaceKey(session, name, *chosen.given)
                                       : replaceKey(session, name, chosen.keys, chosen.place));
        };
    });
    return dialog;
}

WorkDialog* askToRemovePerson(Link& link, QWidget* parent, const QJsonObject& person)
{
    const QString name = person["name"].toString();
    auto* dialog
        = new RequestDialog(link, parent, Tr::tr("Remove %1").arg(name), Tr::tr("Sign and remove"),
                            Tr::tr("They lose every role there. Their running tasks end, and their unspent "
                                   "approvals become void. What they signed still verifies."));
    auto* tenant = named(new QComboBox, "tenant", {});
    if (link.holds(Role::Operator))
        tenant->addItem(Tr::tr("Every tenant"), QString());
    for (const QString& each : tenantsOf(person))
        tenant->addItem(each, each);
    dialog->addRow(Tr::tr("From"), tenant);
    dialog->ask([=] {
        return [name, from = tenant->currentData().toString()](Session& session) {
            return saying(Tr::tr("%1 was removed.").arg(name), removePerson(session, {name, from}));
        };
    });
    return dialog;
}

WorkDialog* askForAgent(Link& link, QWidget* parent, const QJsonObject&)
{
    auto* dialog
        = new RequestDialog(link, parent, Tr::tr("Add an agent"), Tr::tr("Sign and add"),
                            Tr::tr("An agent asks for work with a token. It can never decide anything."));
    const QLineEdit* name = addNameRow(dialog, {});
    const QComboBox* tenant = addTenantRow(dialog, link.tenantsAs(Role::Admin));
    QObject::connect(
        dialog, &WorkDialog::succeeded, parent,
        [parent, home = link.home()](const QJsonObject& agent) { showToken(parent, home, agent); },
        Qt::QueuedConnection);
    dialog->ask([=] {
        return [agent = name->text().trimmed(), in = tenant->currentText()](Session& session) {
            return saying(Tr::tr("%1 was added.").arg(agent), addAgent(session, agent, in));
        };
    });
    return dialog;
}

WorkDialog* askToRemoveAgent(Link& link, QWidget* parent, const QJsonObject& agent)
{
    return askToRemoveNamed(link, parent, Action::RemoveAgent, agent["name"].toString(),
                            tenantsOf(agent).value(0),
                            Tr::tr("Its token stops working, and its running tasks end."));
}

WorkDialog* askForSecret(Link& link, QWidget* parent, const QJsonObject& secret)
{
    auto* dialog = new RequestDialog(
        link, parent, secret.isEmpty() ? Tr::tr("Add a secret") : Tr::tr("Replace a secret"),
        Tr::tr("Sign and store"),
        Tr::tr("A policy names it, and the executor adds it to requests. No cell sees "
               "it, and nobody can read it back."));
    const QLineEdit* name = addNameRow(dialog, secret);
    const QComboBox* tenant = addTenantRow(
        dialog, secret.isEmpty() ? link.tenantsAs(Role::Admin) : QStringList(secret["tenant"].toString()));
    auto* value = named(new QLineEdit, "value", {});
    value->setEchoMode(QLineEdit::Password);
    value->setMaxLength(kMaxSecretBytes + 1);
    dialog->addRow(Tr::tr("Value"), value);
    dialog->ask([=] {
        return [key = name->text().trimmed(), in = tenant->currentText(),
                bytes = value->text().toUtf8()](Session& session) -> Result<QJsonObject> {
            const QJsonObject stored = TRY(setSecret(session, in, key, bytes));
            return saying(
                (stored["searched_for"].toBool()
                     ? Tr::tr("%1 was stored.")
                     : Tr::tr("%1 was stored. It is too short for the checks to look for it in files."))
                    .arg(key),
                stored);
        };
    });
    return dialog;
}

WorkDialog* askToRemoveSecret(Link& link, QWidget* parent, const QJsonObject& secret)
{
    return askToRemoveNamed(
        link, parent, Action::RemoveSecret, secret["name"].toString(), secret["tenant"].toString(),
        Tr::tr(
            "Requests and deliveries that need it will fail, and files will no longer be searched for it."));
}

WorkDialog* askForTenant(Link& link, QWidget* parent, const QJsonObject& tenant)
{
    auto* dialog
        = new RequestDialog(link, parent, tenant.isEmpty() ? Tr::tr("Add a tenant") : Tr::tr("Grant folders"),
                            Tr::tr("Sign and save"),
                            Tr::tr("Its policies can read from, and deliver to, only these folders. With "
                                   "none, they can use any outside Countersign's home."));
    const QLineEdit* name = addNameRow(dialog, tenant);
    auto* folders = named(new QPlainTextEdit(stringsOf(tenant["folders"]).join('\n')), "folders", {});
    folders->setPlaceholderText(Tr::tr("Full paths, one to a line"));
    folders->setTabChangesFocus(true);
    folders->setFixedHeight(6 * folders->fontMetrics().lineSpacing());
    dialog->addRow(Tr::tr("Folders"), folders);
    dialog->ask([=] {
        return
            [action = tenant.isEmpty() ? Action::AddTenant : Action::SetTenant, key = name->text().trimmed(),
             granted = stringsOf(valueTyped(folders->toPlainText(), Field::Kind::Lines))](Session& session) {
                return saying(Tr::tr("%1 was saved.").arg(key), saveTenant(session, action, key, granted));
            };
    });
    return dialog;
}

} // namespace countersign::ui
