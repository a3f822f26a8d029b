#include "people/PeopleDialogs.h"

#include "api/Names.h"
#include "base/Ids.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "operations/Administration.h"
#include "operations/Invitations.h"
#include "people/DialogParts.h"
#include "people/HandOver.h"
#include "people/KeyChoice.h"
#include "people/PeopleScreen.h"
#include "widgets/Layouts.h"
#include "widgets/Screen.h"

#include <QCheckBox>

namespace countersign::ui {

namespace {

/// The operator's role is among them whatever the tenant.
QStringList rolesIn(const PrincipalView& person, const QString& tenant)
{
    QStringList roles;
    for (const Grant& grant : person.grants) {
        if (grant.tenant == tenant || grant.tenant.isEmpty())
            roles << nameOf(grant.role);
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
    dialog->addRow(Tr::tr("Roles"), columnOf(parts, 4));
    return boxes;
}

/// The workspace hears of it too, since a key may have been made here or replaced.
Result<Done> announce(PeopleScreen* screen, const QString& sentence, const Result<PrincipalView>& changed)
{
    return changed.map([=](const PrincipalView& person) {
        return Done{sentence, [=] { emit screen->keysChanged(person.name, orEmpty(person.fingerprint)); }};
    });
}

/// New roles are given first, so that a refusal never leaves someone with fewer than either list has.
Result<> changeRoles(Client& client, const PrincipalView& person, const Enrolment& wanted)
{
    const QStringList held = rolesIn(person, wanted.tenant);
    Enrolment gained = wanted;
    gained.roles.removeIf([&](const QString& role) { return held.contains(role); });
    if (!gained.roles.isEmpty())
        TRY(enrolPerson(client, gained, TRY(PublicKey::fromPem(orEmpty(person.publicKeyPem)))));
    Enrolment lost{wanted.name, wanted.tenant, held};
    lost.roles.removeIf([&](const QString& role) { return wanted.roles.contains(role); });
    const bool losesOperator = lost.roles.removeOne(nameOf(Role::Operator));
    if (!lost.roles.isEmpty())
        TRY(removePerson(client, lost));
    return losesOperator ? outcomeOf(removePerson(client, {wanted.name, {}, {nameOf(Role::Operator)}}))
                         : Result<>();
}

/// The operator manages people in all of them.
void offerEveryTenant(Link& link, QComboBox* tenant, const QString& preferred)
{
    if (link.holds(Role::Operator))
        link.run(
            tenant, [](Client& client) { return client.list(ListTenants()); },
            [=](const Result<std::vector<TenantView>>& all) {
                for (const TenantView& each : all.value_or(std::vector<TenantView>())) {
                    if (tenant->findText(each.name) < 0)
                        tenant->addItem(each.name);
                }
                tenant->setCurrentText(preferred);
            });
}

QStringList rolesTicked(const QMap<QString, QCheckBox*>& boxes)
{
    QStringList roles = boxes.keys();
    roles.removeIf([&](const QString& role) { return !boxes[role]->isChecked(); });
    return roles;
}

WorkDialog* askToIssue(RequestDialog* dialog, const std::function<Result<Enrolment>()>& describe)
{
    auto* life = named(new QComboBox, "life", {});
    for (const Duration each : {Duration(1h), Duration(24h), Invitation::kUsualLife, Duration(14 * 24h)})
        life->addItem(describeDuration(each), qint64{each.count()});
    life->setCurrentText(describeDuration(Invitation::kUsualLife));
    dialog->addRow(Tr::tr("Good for"), life);

    dialog->ask([=]() -> Result<RequestDialog::Work> {
        const Enrolment wanted = TRY(describe());
        return [=, lasting = Duration(life->currentData().toLongLong())](Client& client) -> Result<Done> {
            const IssuedInvitation issued = TRY(invite(client, wanted, lasting));
            return Done{Tr::tr("%1 was invited.").arg(issued.displayName.value_or(issued.name)),
                        [=] { showInvitation(dialog->parentWidget(), issued); }};
        };
    });
    return dialog;
}

} // namespace

WorkDialog* askForRoles(Link& link, PeopleScreen* parent, const PrincipalView& person)
{
    auto* dialog
        = person.id.isEmpty()
              ? new RequestDialog(link, parent, Tr::tr("Add a person"), Tr::tr("Sign and add"),
                                  Tr::tr("They sign their decisions with a key of their own. Someone who "
                                         "is here already keeps theirs."))
              : new RequestDialog(link, parent,
                                  Tr::tr("Change the roles of %1").arg(link.displayName(person.name)),
                                  Tr::tr("Sign and change"),
                                  Tr::tr("An analyst who loses that role loses their unspent approvals at "
                                         "once. Giving it back does not revive them."));
    const QLineEdit* name = addNameRow(dialog, Tr::tr("Account name"), person.name);
    const QLineEdit* displayName = person.id.isEmpty() ? addDisplayNameRow(dialog) : nullptr;
    QComboBox* tenant = addTenantRow(dialog, link.tenantsAs(Role::Admin));
    const QMap<QString, QCheckBox*> boxes = addRoleRows(dialog, link.holds(Role::Operator));
    const auto showHeld = [=] {
        for (auto box = boxes.begin(); box != boxes.end() && !person.id.isEmpty(); ++box)
            (*box)->setChecked(rolesIn(person, tenant->currentText()).contains(box.key()));
    };
    QObject::connect(tenant, &QComboBox::currentIndexChanged, dialog, showHeld);
    tenant->setCurrentText(person.tenants().value(0));
    showHeld();
    offerEveryTenant(link, tenant, person.tenants().value(0));
    const std::optional<KeyChoice> key
        = person.id.isEmpty() ? std::optional(KeyChoice(dialog, link.home())) : std::nullopt;

    dialog->ask([=]() -> Result<RequestDialog::Work> {
        const Enrolment wanted{name->text().trimmed(), tenant->currentText(), rolesTicked(boxes),
                               displayName ? displayName->text().trimmed() : QString()};
        if (!key)
            return [=](Client& client) {
                return doneIf(
                    changeRoles(client, person, wanted),
                    Tr::tr("The roles of %1 were changed.").arg(person.displayName.value_or(person.name)));
            };
        TRY(checkName(wanted.name, Tr::tr("a person")));
        return [=, chosen = TRY(key->chosen())](Client& client) {
            return announce(parent,
                            Tr::tr("%1 was added.").arg(wanted.displayNameIfAny().value_or(wanted.name)),
                            chosen.given ? enrolPerson(client, wanted, *chosen.given)
                                         : enrolPerson(client, wanted, chosen.keys, chosen.place));
        };
    });
    return dialog;
}

WorkDialog* askToInvite(Link& link, PeopleScreen* parent)
{
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Invite a person"), Tr::tr("Sign and invite"),
        Tr::tr("You get one line to give them. With it, their own machine makes their key and enrols it."));
    const QLineEdit* name = addNameRow(dialog, Tr::tr("Account name"));
    const QLineEdit* displayName = addDisplayNameRow(dialog);
    QComboBox* tenant = addTenantRow(dialog, link.tenantsAs(Role::Admin));
    const QMap<QString, QCheckBox*> boxes = addRoleRows(dialog, link.holds(Role::Operator));
    offerEveryTenant(link, tenant, tenant->currentText());
    return askToIssue(dialog, [=]() -> Result<Enrolment> {
        if (rolesTicked(boxes).isEmpty())
            return fail(ErrorCode::Usage, Tr::tr("A person needs at least one role."));
        return Enrolment{name->text().trimmed(), tenant->currentText(), rolesTicked(boxes),
                         displayName->text().trimmed()};
    });
}

WorkDialog* askToWithdraw(Link& link, PeopleScreen* parent, const InvitationView& invitation)
{
    const QString name = invitation.name;
    auto* dialog = new RequestDialog(link, parent, Tr::tr("Withdraw the invitation for %1").arg(name),
                                     Tr::tr("Sign and withdraw"), Tr::tr("It stops working at once."));
    dialog->ask([=] {
        return [=](Client& client) {
            return doneIf(submitChange(client, invitation.tenant, WithdrawInvitation{name}),
                          Tr::tr("The invitation for %1 was withdrawn.").arg(name));
        };
    });
    return dialog;
}

WorkDialog* askForDisplayName(Link& link, PeopleScreen* parent, const QString& account)
{
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("The display name of %1").arg(account), Tr::tr("Save"),
        Tr::tr("Screens show this name. Policies and signatures still go by %1, and the change is logged.")
            .arg(account));
    QLineEdit* name = addDisplayNameRow(
        dialog, link.displayName(account) == account ? QString() : link.displayName(account));
    name->selectAll();
    dialog->ask([=] {
        return [wanted = NamePerson{account, name->text()}](Client& client) -> Result<Done> {
            const PrincipalView person = TRY(client.ask(wanted));
            return Done{
                Tr::tr("%1 is now shown as %2.").arg(person.name, person.displayName.value_or(person.name))};
        };
    });
    return dialog;
}

WorkDialog* askToReplaceKey(Link& link, PeopleScreen* parent, const PrincipalView& person)
{
    const QString name = person.name;
    if (link.home().isTeams() && name != link.person())
        return askToIssue(
            new RequestDialog(
                link, parent, Tr::tr("Replace the key of %1").arg(link.fullName(name)),
                Tr::tr("Sign and invite"),
                Tr::tr(
                    "You get an invitation with which they make a new key. The old one works until they do, "
                    "so if it may have been stolen, remove them instead. What it signed still verifies.")),
            [=] { return Enrolment{name, person.tenants().value(0)}; });
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Replace the key of %1").arg(link.fullName(name)), Tr::tr("Sign and replace"),
        Tr::tr("The old key stops working at once, and its unspent approvals become void. What "
               "it signed before still verifies."));
    dialog->ask([=, key = KeyChoice(dialog, link.home())]() -> Result<RequestDialog::Work> {
        return [=, chosen = TRY(key.chosen())](Client& client) {
            return announce(parent, Tr::tr("%1 has a new key.").arg(name),
                            chosen.given ? replaceKey(client, name, *chosen.given)
                                         : replaceKey(client, name, chosen.keys, chosen.place));
        };
    });
    return dialog;
}

WorkDialog* askToRemovePerson(Link& link, PeopleScreen* parent, const PrincipalView& person)
{
    const QString name = person.name;
    auto* dialog = new RequestDialog(
        link, parent, Tr::tr("Remove %1").arg(link.fullName(name)), Tr::tr("Sign and remove"),
        Tr::tr("They lose every role there. Their running tasks end, and their unspent "
               "approvals become void. What they signed still verifies."));
    dialog->markAsGrave();
    auto* tenant = named(new QComboBox, "tenant", {});
    if (link.holds(Role::Operator))
        tenant->addItem(Tr::tr("Every tenant"), QString());
    for (const QString& each : person.tenants())
        tenant->addItem(each, each);
    dialog->addRow(Tr::tr("From"), tenant);
    dialog->ask([=] {
        return [name, from = tenant->currentData().toString()](Client& client) {
            return doneIf(removePerson(client, {name, from}), Tr::tr("%1 was removed.").arg(name));
        };
    });
    return dialog;
}

} // namespace countersign::ui
