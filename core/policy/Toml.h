#pragma once

#include "policy/Problem.h"

#include <tl/expected.hpp>
#include <toml++/toml.h>

namespace countersign {

/// Within a policy's limits. Only core/policy sees toml++.
tl::expected<toml::table, Problem> parseToml(const QString& text);

} // namespace countersign
