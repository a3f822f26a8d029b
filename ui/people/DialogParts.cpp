#include "people/DialogParts.h"

#include "base/Tr.h"
#include "widgets/Screen.h"

namespace countersign::ui {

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

} // namespace countersign::ui
