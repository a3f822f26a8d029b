#pragma once

#include "policy/Policy.h"

namespace countersign {

/// A risk that a valid policy leaves open, or something it asks for that this executor will refuse.
struct Gap {
    QString code;
    QString component; ///< The part that would have to enforce it.
    QString message;

    QJsonObject toJson() const { return {{"code", code}, {"component", component}, {"message", message}}; }
};

std::vector<Gap> gapsOf(const Policy& policy);

} // namespace countersign
