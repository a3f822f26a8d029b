#pragma once

#include "executor/access/PathJudge.h"
#include "policy/Policy.h"
#include "policy/Problem.h"
#include "policy/Warnings.h"
#include "store/Store.h"

namespace countersign {

/// What a valid policy would meet with in this installation.
struct PolicyAdvice {
    std::vector<Problem> problems; ///< Paths that it may not name.
    QStringList warnings; ///< What would stop it from working today. People and folders may come later.
};

/// Is made on the main thread, and asked on a worker.
class PolicyAdviser {
public:
    PolicyAdviser(const Store& store, const QString& tenant);

    /// Slow.
    PolicyAdvice advise(const Policy& policy, const PathJudge& judge) const;

private:
    void checkPaths(const Policy& policy, const PathJudge& judge, PolicyAdvice& advice) const;
    QStringList warningsFor(const Policy& policy) const;

    TenantRecord m_tenant;
    Roster m_roster;
    QSet<QString> m_secrets; ///< Those that open.
};

} // namespace countersign
