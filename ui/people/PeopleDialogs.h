#pragma once

#include "widgets/WorkDialog.h"

namespace countersign::ui {

/// Each is opened, and each answer has a `sentence`. A record is one of its list's, or empty to add one.

/// Adds a person, or changes the roles that one has in a tenant.
WorkDialog* askForRoles(Link& link, QWidget* parent, const QJsonObject& person);
/// For a team. The invitation is then shown, once.
WorkDialog* askToInvite(Link& link, QWidget* parent, const QJsonObject&);
WorkDialog* askToWithdraw(Link& link, QWidget* parent, const QJsonObject& invitation);
WorkDialog* askToReplaceKey(Link& link, QWidget* parent, const QJsonObject& person);
WorkDialog* askToRemovePerson(Link& link, QWidget* parent, const QJsonObject& person);

} // namespace countersign::ui
