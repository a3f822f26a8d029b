#include "people/TenantDialogs.h"

#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "operations/Administration.h"
#include "people/DialogParts.h"
#include "people/PeopleScreen.h"
#include "policies/FieldEditor.h"
#include "widgets/Screen.h"

#include <QPlainTextEdit>
#include <QRegularExpressionValidator>

namespace countersign::ui {
namespace {

template <class Removal>
WorkDialog* askToRemoveNamed(Link& link, QWidget* parent, const QString& name, const QString& tenant,
                             const QString& consequence)
{
    auto* dialog = new RequestDialog(link, parent, Tr::tr("Remove %1").arg(name), Tr::tr("Sign and remove"),
                                     consequence);
    dialog->markAsGrave();
    dialog->ask([=] {
        return [=](Client& client) {
            return doneIf(submitChange(client, tenant, Removal{name}), Tr::tr("%1 was removed.").arg(name));
        };
    });
    return dialog;
}

} // namespace

WorkDialog* askToRemoveAgent(Link& link, PeopleScreen* parent, const PrincipalView& agent)
{
    return askToRemoveNamed<RemoveAgent>(link, parent, agent.name, agent.tenants().value(0),
                                         Tr::tr("Its token stops working, and its running tasks end."));
}

WorkDialog* askForSecret(Link& link, PeopleScreen* parent, const SecretView& secret)
{
    auto* dialog = new RequestDialog(
        link, parent, secret.name.isEmpty() ? Tr::tr("Add a secret") : Tr::tr("Replace a secret"),
        Tr::tr("Sign and store"),
        Tr::tr("A policy names it, and Countersign adds it to requests. No task sees "
               "it, and nobody can read it back."));
    const QLineEdit* name = addNameRow(dialog, Tr::tr("Name"), secret.name);
    const QComboBox* tenant = addTenantRow(dialog, secret.name.isEmpty() ? link.tenantsAs(Role::Admin)
                                                                         : QStringList(secret.tenant));
    auto* value = named(new QLineEdit, "value", {});
    value->setEchoMode(QLineEdit::Password);
    value->setMaxLength(kMaxSecretBytes + 1);
    dialog->addRow(Tr::tr("Value"), value);
    dialog->ask([=] {
        return [key = name->text().trimmed(), in = tenant->currentText(),
                bytes = value->text().toUtf8()](Client& client) -> Result<Done> {
            const SecretView stored = TRY(submitChange(client, in, SetSecret{key}, {.value = bytes}));
            return Done{
                (orEmpty(stored.searchedFor)
                     ? Tr::tr("%1 was stored.")
                     : Tr::tr("%1 was stored. It is too short for the checks to look for it in files."))
                    .arg(key)};
        };
    });
    return dialog;
}

WorkDialog* askToRemoveSecret(Link& link, PeopleScreen* parent, const SecretView& secret)
{
    return askToRemoveNamed<RemoveSecret>(
        link, parent, secret.name, secret.tenant,
        Tr::tr(
            "Requests and deliveries that need it will fail, and files will no longer be searched for it."));
}

WorkDialog* askForTenant(Link& link, PeopleScreen* parent, const TenantView& tenant)
{
    auto* dialog = new RequestDialog(
        link, parent, tenant.name.isEmpty() ? Tr::tr("Add a tenant") : Tr::tr("Folders and quotas"),
        Tr::tr("Sign and save"),
        link.home().isTeams()
            ? Tr::tr("Its policies can read from, and deliver to, only these folders on the team's server.")
            : Tr::tr("Its policies can read from, and deliver to, only these folders. With "
                     "none, they can use any outside Countersign's home."));
    const QLineEdit* name = addNameRow(dialog, Tr::tr("Name"), tenant.name);
    auto* folders = named(new QPlainTextEdit(tenant.folders.join('\n')), "folders", {});
    folders->setPlaceholderText(Tr::tr("Full paths, one to a line"));
    folders->setTabChangesFocus(true);
    folders->setFixedHeight(6 * folders->fontMetrics().lineSpacing());
    dialog->addRow(Tr::tr("Folders"), folders);
    const QString cellsWere = tenant.maxCells > 0 ? QString::number(tenant.maxCells) : QString();
    const QString storageWas = tenant.maxBytes > 0 ? describeSize(tenant.maxBytes) : QString();
    auto* cells = named(new QLineEdit(cellsWere), "cells", {});
    auto* storage = named(new QLineEdit(storageWas), "storage", {});
    cells->setValidator(new QRegularExpressionValidator(QRegularExpression("[0-9]{0,4}"), cells));
    for (QLineEdit* quota : {cells, storage})
        quota->setPlaceholderText(link.home().isTeams() ? Tr::tr("The usual quota") : Tr::tr("No quota"));
    dialog->addRow(Tr::tr("Tasks at once"), cells);
    dialog->addRow(Tr::tr("Storage"), storage);
    dialog->ask([=]() -> Result<RequestDialog::Work> {
        TenantChange change{stringsOf(valueTyped(folders->toPlainText(), Field::Kind::Lines))};
        if (cells->text() != cellsWere)
            change.maxCells = cells->text().toLongLong();
        if (storage->text() != storageWas)
            change.maxBytes
                = storage->text().trimmed().isEmpty() ? 0 : TRY(parseSize(storage->text().trimmed()));
        return [change, isNew = tenant.name.isEmpty(),
                key = name->text().trimmed()](Client& client) -> Result<Done> {
            const TenantView saved = TRY(isNew ? submitChange(client, key, AddTenant{change})
                                               : submitChange(client, key, SetTenant{change}));
            const QStringList broken = orEmpty(saved.brokenPolicies);
            return Done{
                broken.isEmpty()
                    ? Tr::tr("%1 was saved.").arg(key)
                    : Tr::tr("%1 was saved. That breaks these policies: %2.").arg(key, broken.join(", "))};
        };
    });
    return dialog;
}

} // namespace countersign::ui
