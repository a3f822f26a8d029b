#include "people/DialogParts.h"

#include "base/Tr.h"
#include "widgets/Screen.h"

#include <QFormLayout>

namespace countersign::ui {

QLineEdit* addNameRow(RequestDialog* dialog, const QString& label, const QString& given)
{
    auto* name = named(new QLineEdit(given), "name", {});
    name->setPlaceholderText(Tr::tr("Letters, digits, dots, dashes and underscores"));
    name->setEnabled(given.isEmpty());
    dialog->addRow(label, name);
    return name;
}

QLineEdit* addDisplayNameRow(RequestDialog* dialog, const QString& given)
{
    auto* name = named(new QLineEdit(given), "displayName", {});
    name->setPlaceholderText(Tr::tr("What colleagues call them. It can be left out"));
    dialog->addRow(Tr::tr("Display name"), name);
    return name;
}

QComboBox* addTenantRow(RequestDialog* dialog, const QStringList& tenants)
{
    auto* tenant = named(new QComboBox, "tenant", {});
    tenant->addItems(tenants);
    dialog->addRow(Tr::tr("Tenant"), tenant);
    const auto showIfAChoice = [=] {
        dialog->form()->setRowVisible(tenant, tenant->count() > 1);
        dialog->refit();
    };
    QObject::connect(tenant->model(), &QAbstractItemModel::rowsInserted, dialog, showIfAChoice);
    showIfAChoice();
    return tenant;
}

} // namespace countersign::ui
