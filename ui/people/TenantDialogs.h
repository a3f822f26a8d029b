#pragma once

#include "api/People.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

class PeopleScreen;

/// A tenant, its agents and its secrets. These are used as those in PeopleDialogs.h are.

WorkDialog* askToRemoveAgent(Link& link, PeopleScreen* parent, const PrincipalView& agent);

WorkDialog* askForSecret(Link& link, PeopleScreen* parent, const SecretView& secret);
WorkDialog* askToRemoveSecret(Link& link, PeopleScreen* parent, const SecretView& secret);

WorkDialog* askForTenant(Link& link, PeopleScreen* parent, const TenantView& tenant);

} // namespace countersign::ui
