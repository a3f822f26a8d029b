#pragma once

#include "base/Result.h"

namespace countersign {

/// A random identifier such as `art-3fa1c2d09b7e4c55`.
QString newId(const QString& prefix);

/// Names of tenants, people, agents, policies and a policy's parts are safe in paths and cannot look alike
/// by way of other scripts. `kind` completes the error's sentence.
Result<> checkName(const QString& name, const QString& kind);

/// A single path component that shows as what it is: no control, direction or invisible characters.
bool isPlainFileName(const QString& name);

} // namespace countersign
