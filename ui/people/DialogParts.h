#pragma once

#include "widgets/RequestDialog.h"

#include <QComboBox>
#include <QLineEdit>

namespace countersign::ui {

/// It can be typed in only if none is given.
QLineEdit* addNameRow(RequestDialog* dialog, const QString& label, const QString& given = {});
QLineEdit* addDisplayNameRow(RequestDialog* dialog, const QString& given = {});
/// It is shown only while there is a choice.
QComboBox* addTenantRow(RequestDialog* dialog, const QStringList& tenants);

} // namespace countersign::ui
