#pragma once

#include "store/Store.h"

namespace countersign {

/// Where a real run has gone otherwise than its rehearsal, in sentences for its reviewers. Its requester
/// knows of none.
QStringList differencesFromRehearsal(const Store& store, const TaskRecord& real);

} // namespace countersign
