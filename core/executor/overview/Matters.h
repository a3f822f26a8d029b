#pragma once

#include "api/Overview.h"
#include "executor/server/Request.h"
#include "store/Activity.h"

/// The lines of an overview. Each is made from the same view of its record as the caller would get by asking
/// for that, and is left out if they would be refused.
namespace countersign::matters {

/// So that no one kind crowds out the others.
constexpr qint64 kMostOfAKind = 4;

void addDeliveries(const Request& request, const Activity& activity, Overview& overview);
Result<> addWaiting(const Request& request, Overview& overview);
void addQuarantined(const Request& request, const ActivitySearch& search, Overview& overview);
void addRequests(const Request& request, const Activity& activity, Overview& overview);
void addToolChanges(const Request& request, Overview& overview);
void addDecided(const Request& request, const Activity& activity, Overview& overview);

/// A policy in force, and the version before it.
using Revision = std::pair<PolicyRecord, PolicyRecord>;
std::vector<Revision> latestRevisions(const Request& request);
/// Slow for a long policy, and safe on any thread.
Result<Matter> describeRevision(const Revision& revision);

} // namespace countersign::matters
