#pragma once

#include "decision/Statement.h"
#include "executor/CachedStore.h"

namespace countersign {

/// A statement that an enrolled person really signed, for this executor. Whether they may decide it, and
/// whether it still holds, are for whoever acts on it to check.
class Decision {
public:
    static Result<Decision> verify(const CachedStore& store, const QByteArray& envelope,
                                   std::initializer_list<Action> actions);

    const Statement& statement() const { return m_statement; }
    const Principal& signer() const { return m_signer; }

    /// What it says of each file of a set, or else itself.
    std::vector<Decision> byFile() const;

    /// Now, and already when they signed, so that regaining a role revives nothing.
    Result<> checkSignerHeld(Role role) const;
    Result<> checkUnspent(const CachedStore& store) const;
    /// Whether the security key that its signer has now was touched for it.
    Result<> checkTouched() const;
    Result<> checkTouchedWith(const SecurityKey& key) const;
    /// Whether it names this artifact's bytes, name, size and task.
    Result<> checkSubject(const ArtifactRecord& artifact) const;

    /// Whether the signer was shown the findings and type that the artifact has now.
    Result<> checkFindings(const ArtifactRecord& artifact) const;
    /// Whether it was signed under this version of the policy.
    Result<> checkPolicy(const PolicyRecord& policy) const;

    DecisionRecord record(Time now) const;
    Event event(const QString& name, QJsonObject details = {}) const;

private:
    Decision(Statement statement, Principal signer, QByteArray envelope);

    Statement m_statement;
    Principal m_signer;
    QByteArray m_envelope;
};

} // namespace countersign
