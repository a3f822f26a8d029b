#include "executor/approval/Decision.h"

#include "base/Ids.h"
#include "base/Json.h"
#include "decision/Envelope.h"
#include "executor/access/Access.h"

namespace countersign {

Decision::Decision(Statement statement, Principal signer, QByteArray envelope)
    : m_statement(std::move(statement))
    , m_signer(std::move(signer))
    , m_envelope(std::move(envelope))
{
}

Result<Decision> Decision::verify(const CachedStore& store, const QByteArray& envelope,
                                  std::initializer_list<Action> actions)
{
    const auto refuse = [](const QString& why) { return fail(ErrorCode::ApprovalSignature, why); };
    const Envelope parsed = TRY(Envelope::parse(envelope));
    for (const QString& hint : parsed.keyHints()) {
        const auto signer = store.principalWithCredential(hint);
        if (!signer || !signer->key)
            continue;
        const Statement statement = TRY(parsed.open(*signer->key));
        if (statement.signer != signer->name)
            return refuse("The decision names a signer other than the owner of its key.");
        if (statement.executor != store.executorId())
            return refuse("The decision was signed for another executor.");
        if (std::ranges::find(actions, statement.action) == actions.end())
            return refuse(QString("What was signed is \"%1\", which cannot stand in for this.")
                              .arg(nameOf(statement.action)));
        if (!checkName(statement.id, {}))
            return refuse("The decision has no usable id.");
        if (statement.reason.size() > kMaxReasonChars)
            return fail(ErrorCode::Usage,
                        QString("A reason can have %1 characters at most.").arg(kMaxReasonChars));
        return Decision(statement, *signer, parsed.serialize());
    }
    return refuse("The decision is not signed with the key of anyone enrolled here.");
}

std::vector<Decision> Decision::byFile() const
{
    std::vector<Decision> files;
    for (const Statement& file : m_statement.byFile())
        files.push_back({file, m_signer, m_envelope});
    return files;
}

Result<> Decision::checkSignerHeld(Role role) const
{
    TRY(requireRole(m_signer, role, m_statement.tenant));
    if (m_signer.grant(role, m_statement.tenant)->since > m_statement.issued)
        return fail(ErrorCode::RoleMissing,
                    QString("This was signed before its signer was given the %1 role.").arg(nameOf(role)));
    return {};
}

Result<> Decision::checkUnspent(const CachedStore& store) const
{
    if (store.hasDecision(m_statement.id))
        return fail(ErrorCode::ApprovalSpent,
                    "This decision has been used already. Each is good for one use.");
    return {};
}

Result<> Decision::checkTouched() const
{
    if (!m_signer.securityKey)
        return fail(ErrorCode::ApprovalPresence, m_signer.name + " has no security key.");
    return checkTouchedWith(*m_signer.securityKey);
}

Result<> Decision::checkTouchedWith(const SecurityKey& key) const
{
    return TRY(Envelope::parse(m_envelope)).checkTouched(key.fingerprint());
}

Result<> Decision::checkSubject(const ArtifactRecord& artifact) const
{
    const ArtifactBinding& signedFor = m_statement.binding;
    if (m_statement.tenant != artifact.tenant || signedFor.artifact != artifact.id
        || signedFor.task != artifact.task || m_statement.subjectDigest != artifact.digest
        || m_statement.subjectName != artifact.name || signedFor.size != artifact.size)
        return fail(ErrorCode::ApprovalPayload, "What was signed is not this file. Review it again.");
    return {};
}

Result<> Decision::checkFindings(const ArtifactRecord& artifact) const
{
    const ArtifactBinding& signedFor = m_statement.binding;
    if (signedFor.findings != digestOf(artifact.inspection.findings)
        || signedFor.mediaType != artifact.inspection.mediaType)
        return fail(ErrorCode::ApprovalPayload,
                    "The findings that were signed are not this file's. Review it again.");
    return {};
}

Result<> Decision::checkPolicy(const PolicyRecord& policy) const
{
    if (m_statement.binding.policy != policy.digest() || m_statement.binding.epoch != policy.epoch)
        return fail(ErrorCode::ApprovalPolicyChanged,
                    "The policy changed after this was signed. Review the file again.");
    return {};
}

DecisionRecord Decision::record(Time now) const
{
    return {.id = m_statement.id,
            .tenant = m_statement.tenant,
            .action = m_statement.action,
            .signer = m_signer.name,
            .reason = m_statement.reason,
            .artifact = m_statement.binding.artifact,
            .envelope = m_envelope,
            .document = m_statement.comments.empty()
                            ? QByteArray()
                            : compactJson({{"comments", toJsonArray(m_statement.comments)}}),
            .created = now};
}

Event Decision::event(const QString& name, QJsonObject details) const
{
    details["decision"] = m_statement.id;
    details["envelope_sha256"] = Digest::of(m_envelope).hex();
    details["sha256"] = m_statement.digest().hex();
    if (concernsArtifact(m_statement.action))
        details["artifact"] = m_statement.binding.artifact;
    return {name, m_statement.tenant, m_signer.name, details};
}

} // namespace countersign
