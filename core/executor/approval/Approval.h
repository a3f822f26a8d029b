#pragma once

#include "executor/access/Access.h"
#include "executor/approval/Decision.h"

namespace countersign {

/// An approval that holds at this moment. This is the enforcement point for "nothing is delivered without
/// a valid approval": it is checked when an envelope arrives, and again from its bytes just before sending.
class VerifiedApproval {
public:
    static Result<VerifiedApproval> check(const CachedStore& store, const Decision& decision);

    const Statement& statement() const { return m_statement; }
    const EffectRule& effect() const { return m_effect; }
    /// The one that it is for, or those of its set.
    const std::vector<ArtifactRecord>& files() const { return m_files; }
    const QString& keyFingerprint() const { return m_keyFingerprint; }
    /// Of the security key that was touched for it. Empty unless its effect asks for that.
    const QString& touchedKey() const { return m_touchedKey; }

private:
    VerifiedApproval(const Decision& decision, EffectRule effect, std::vector<ArtifactRecord> files);

    Statement m_statement;
    EffectRule m_effect;
    std::vector<ArtifactRecord> m_files;
    QString m_keyFingerprint;
    QString m_touchedKey;
};

/// Whether these files, in this order, may be approved together. Unrelated ones never are.
Result<> checkMakeSet(const std::vector<ArtifactRecord>& files);
/// Says which file of a set an error is about.
Error aboutFile(const QString& name, const Error& error);

/// The effects that take this artifact under both its contract and the current policy, each on the stricter
/// of their terms. The address is the current one, so that an administrator can correct it.
std::vector<EffectRule> effectsFor(const ArtifactCase& subject);

/// Whether this person could approve this artifact for this effect, were they to sign now.
Result<> checkApprovable(const Principal& person, const ArtifactCase& subject, const EffectRule& effect);

/// A change set falls with the report that it came from, and a clean copy with a superseded original.
Result<> checkOriginStands(const Store& store, const ArtifactRecord& artifact);

/// The change sets that can be proposed from a report, under both its contract and the current policy.
std::vector<ArtifactRule> changeSetsFor(const ArtifactCase& report);
Result<> checkProposable(const Principal& person, const ArtifactCase& report);

} // namespace countersign
