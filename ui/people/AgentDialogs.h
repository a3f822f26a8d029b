#pragma once

#include "api/People.h"
#include "widgets/WorkDialog.h"

namespace countersign::ui {

class PeopleScreen;

/// Its token is then shown, once. If a policy was chosen, the change to that is offered for signing next.
WorkDialog* askForAgent(Link& link, PeopleScreen* parent);

/// Asks which, and then offers the change for signing.
WorkDialog* askToPutOnPolicy(Link& link, PeopleScreen* parent, const PrincipalView& agent);

} // namespace countersign::ui
