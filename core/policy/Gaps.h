#pragma once

#include "policy/Policy.h"

namespace countersign {

/// What an administrator must answer. Each is a section of a policy.
enum class Question : std::uint8_t {
    Purpose,
    Inputs,
    Execution,
    Identity,
    Network,
    Artifacts,
    Effects,
    Connectors,
    Failures
};

constexpr auto namesOf(Question)
{
    return std::array{"purpose",   "inputs",  "execution",  "identity", "network",
                      "artifacts", "effects", "connectors", "failure"};
}

/// A risk that a valid policy leaves open, or something it asks for that this executor will refuse.
struct Gap {
    QString code;
    QString component; ///< The part that would have to enforce it.
    QString message;

    Question question() const;
};
DESCRIBE(Gap, code, component, message)

std::vector<Gap> gapsOf(const Policy& policy);

} // namespace countersign
