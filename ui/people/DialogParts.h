#pragma once

#include "widgets/RequestDialog.h"

#include <QComboBox>
#include <QLineEdit>

namespace countersign::ui {

/// The answer, with the `sentence` that the screen shows for it.
Result<QJsonObject> saying(const QString& sentence, Result<QJsonObject> answer);

/// It can be typed in only if `record` is empty.
QLineEdit* addNameRow(RequestDialog* dialog, const QJsonObject& record);
QComboBox* addTenantRow(RequestDialog* dialog, const QStringList& tenants);

} // namespace countersign::ui
