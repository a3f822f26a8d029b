#pragma once

#include "executor/Access.h"
#include "executor/Decision.h"

namespace countersign {

/// An approval that holds at this moment. This is the enforcement point for "nothing is delivered without
/// a valid approval": it is checked when an envelope arrives, and again from its bytes just before sending.
class VerifiedApproval {
public:
    static Result<VerifiedApproval> check(const Ledger& ledger, const Decision& decision);

    const Statement& statement() const { return m_statement; }
    const EffectRule& effect() const { return m_effect; }

private:
    VerifiedApproval(Statement statement, EffectRule effect);

    Statement m_statement;
    EffectRule m_effect;
};

/// The effects that take this artifact under both its contract and the current policy, each on the stricter
/// of their terms. The address is the current one, so that an administrator can correct it.
std::vector<EffectRule> effectsFor(const ArtifactCase& subject);

/// Whether this person could approve this artifact for this effect, were they to sign now.
Result<> checkApprovable(const Principal& person, const ArtifactCase& subject, const EffectRule& effect);

/// The full addresses at which an effect may put an artifact: under its own name or, since nothing is ever
/// overwritten, under one with its id added.
Result<QStringList> destinationsFor(const Ledger& ledger, const ArtifactRecord& artifact,
                                    const EffectRule& effect);

} // namespace countersign
