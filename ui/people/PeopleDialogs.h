#pragma once

#include "api/People.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

class PeopleScreen;

/// Each is opened. A record is one of its list's, or empty to add one.

/// Adds a person, or changes the roles that one has in a tenant.
WorkDialog* askForRoles(Link& link, PeopleScreen* parent, const PrincipalView& person);
/// For a team. The invitation is then shown, once.
WorkDialog* askToInvite(Link& link, PeopleScreen* parent);
WorkDialog* askToWithdraw(Link& link, PeopleScreen* parent, const InvitationView& invitation);
WorkDialog* askForDisplayName(Link& link, PeopleScreen* parent, const QString& account);
WorkDialog* askToReplaceKey(Link& link, PeopleScreen* parent, const PrincipalView& person);
WorkDialog* askToRemovePerson(Link& link, PeopleScreen* parent, const PrincipalView& person);

} // namespace countersign::ui
