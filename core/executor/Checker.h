#pragma once

#include "executor/Ledger.h"
#include "executor/Workers.h"

#include <QSet>

namespace countersign {

/// Takes artifacts from `checking` to `candidate` or `quarantined`, against both their contract and their
/// policy as it stands.
class Checker {
public:
    explicit Checker(Ledger& ledger);

    /// Starts on every artifact that is `checking` and not already in hand.
    void checkPending();
    void stop() { m_workers.stop(); }

private:
    void start(const ArtifactRecord& artifact);
    void finish(const QString& artifactId, qint64 policyVersion, const Inspection& inspection);

    Ledger& m_ledger;
    QSet<QString> m_inHand;
    Workers m_workers;
};

} // namespace countersign
