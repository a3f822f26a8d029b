#pragma once

#include "widgets/WorkDialog.h"

namespace countersign::ui {

/// A tenant, its agents and its secrets. These are used as those in PeopleDialogs.h are.

/// Its token is then shown, once.
WorkDialog* askForAgent(Link& link, QWidget* parent, const QJsonObject&);
WorkDialog* askToRemoveAgent(Link& link, QWidget* parent, const QJsonObject& agent);

WorkDialog* askForSecret(Link& link, QWidget* parent, const QJsonObject& secret);
WorkDialog* askToRemoveSecret(Link& link, QWidget* parent, const QJsonObject& secret);

WorkDialog* askForTenant(Link& link, QWidget* parent, const QJsonObject& tenant);

} // namespace countersign::ui
