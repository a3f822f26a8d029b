#pragma once

#include "base/States.h"
#include "base/Time.h"

#include <QVariantList>

namespace countersign {

/// Finds this anywhere in a text, given `ESCAPE '\'`.
QString likePatternFor(const QString& part);

/// Which of the open artifacts are wanted. Whatever is left empty does not narrow it.
struct QueueSearch {
    QStringList tenants;
    std::optional<QStringList> policies; ///< Those that the viewer can see under, each as "tenant/name".
    std::vector<ArtifactState> states{ArtifactState::Checking, ArtifactState::Candidate,
                                      ArtifactState::Quarantined};
    QString returnedTo; ///< A requester whose returned artifacts count too.

    QStringList words; ///< Each is in its name, title, policy, requester, id or causes.
    QString policy;
    QString requester;
    QString cause;
    std::optional<ArtifactState> state;
    bool isPartlySigned = false;
    std::optional<Time> madeBefore;
    std::optional<Time> expiresBefore;

    /// Without case or accents. SQL knows the cases of ASCII alone.
    static QString folded(const QString& text);

    /// The condition of the smallest index that holds all that it could find.
    QString indexedStates() const;
    /// A condition on the columns of that index, with the values to bind.
    std::pair<QString, QVariantList> toSql() const;
};

/// How many quarantined files have one version of a policy and one set of causes.
struct QuarantineCount {
    QString tenant;
    QString policy;
    qint64 policyVersion = 0;
    QStringList causes;
    qint64 files = 0;
};

} // namespace countersign
