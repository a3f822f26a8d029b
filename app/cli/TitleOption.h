#pragma once

#include "Command.h"

namespace countersign::cli {

constexpr Option kTitleOption{"--title", Option::Optional, "A short line that reviewers will know it by",
                              "T"};

} // namespace countersign::cli
