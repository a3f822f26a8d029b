#pragma once

#include "api/Tasks.h"
#include "client/Client.h"

namespace countersign {

/// Makes the folder if need be, and finds out whether files could be delivered there.
Result<> prepareInbox(const Home& home, const QString& folder);

/// Has an agent make a small report for `folder`, so that a newcomer has something to approve that they did
/// not ask for themselves. It takes an administrator. The agent's token is never stored, and the agent is
/// removed again. Returns the report, once it has been checked.
Result<ArtifactView> runSample(Client& client, const QString& tenant, const QString& folder);

} // namespace countersign
