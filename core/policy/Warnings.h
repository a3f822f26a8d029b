#pragma once

#include "policy/Policy.h"

#include <QMap>

namespace countersign {

/// Something in a valid policy that can never match, or never be done.
struct PolicyWarning {
    QString key; ///< Where to mend it, as in "artifacts.report.type".
    QString sentence;

    bool operator==(const PolicyWarning&) const = default;
};

/// A tenant's people and agents, with their roles in it.
using Roster = QMap<QString, std::vector<Role>>;

/// Takes anything that has a name and grants.
void addToRoster(Roster& roster, const QString& tenant, const auto& principal)
{
    for (const auto& grant : principal.grants) {
        if (grant.tenant == tenant)
            roster[principal.name].push_back(grant.role);
    }
}

/// With no roster, nothing is said of whom it names.
std::vector<PolicyWarning> warningsOf(const Policy& policy, const std::optional<Roster>& roster = {});
QStringList sentencesOf(const std::vector<PolicyWarning>& warnings);

} // namespace countersign
