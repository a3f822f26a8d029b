#include "decision/Envelope.h"

#include "base/Json.h"
#include "base/Limits.h"

#include <algorithm>

namespace countersign {
namespace {

constexpr const char* kPayloadType = "application/vnd.in-toto+json";
constexpr size_t kMaxSignatures = 16;
constexpr Duration kMaxClockSkew = 30s;

Failure notAnEnvelope(const QString& why)
{
    return fail(ErrorCode::ApprovalSignature, "This is not a signed envelope. " + why);
}

/// DSSE allows either base64 alphabet.
Result<QByteArray> decodeEitherBase64(const QJsonValue& value)
{
    const QByteArray standard = value.toString().toLatin1().replace('-', '+').replace('_', '/');
    const auto decoded = QByteArray::fromBase64Encoding(standard, QByteArray::AbortOnBase64DecodingErrors);
    if (!decoded || decoded.decoded.isEmpty())
        return notAnEnvelope("Its payload or signature is not base64.");
    return decoded.decoded;
}

} // namespace

Envelope Envelope::sign(const QByteArray& payload, const SigningKey& key)
{
    Envelope envelope;
    envelope.m_payload = payload;
    envelope.m_signatures.push_back(
        {key.publicKey().fingerprint(), key.sign(preAuthenticationEncoding(payload))});
    return envelope;
}

Result<Envelope> Envelope::parse(const QByteArray& bytes)
{
    if (bytes.size() > kMaxEnvelopeBytes)
        return notAnEnvelope("It is too large.");
    const auto json = parseStrictJson(bytes);
    if (!json)
        return notAnEnvelope(json.error().message);
    if (json->value("payloadType") != kPayloadType)
        return notAnEnvelope("Its payload is not an in-toto statement.");

    Envelope envelope;
    envelope.m_payload = TRY(decodeEitherBase64(json->value("payload")));
    for (const QJsonObject& signature : objectsOf(json->value("signatures"))) {
        const QByteArray decoded = TRY(decodeEitherBase64(signature["sig"]));
        envelope.m_signatures.push_back({signature["keyid"].toString(), decoded});
    }
    if (envelope.m_signatures.empty() || envelope.m_signatures.size() > kMaxSignatures)
        return notAnEnvelope(QString("It must have from 1 to %1 signatures.").arg(kMaxSignatures));
    return envelope;
}

QByteArray Envelope::preAuthenticationEncoding(const QByteArray& payload)
{
    const QByteArray type = kPayloadType;
    return "DSSEv1 " + QByteArray::number(type.size()) + ' ' + type + ' ' + QByteArray::number(payload.size())
           + ' ' + payload;
}

void Envelope::addTouch(const SecurityKey& key, const QByteArray& signature)
{
    m_signatures.push_back({key.fingerprint(), signature});
}

Result<> Envelope::checkTouched(const QString& fingerprint) const
{
    const auto touch = std::ranges::find(m_signatures, fingerprint, &Signature::keyId);
    if (touch == m_signatures.end()
        || TRY(SecurityKey::thatWasTouchedFor(preAuthenticationEncoding(m_payload), touch->bytes))
                   .fingerprint()
               != fingerprint)
        return fail(ErrorCode::ApprovalPresence,
                    "This needs a touch of its signer's security key, and has none.");
    return {};
}

QByteArray Envelope::serialize() const
{
    QJsonArray signatures;
    for (const Signature& signature : m_signatures)
        signatures.append(
            QJsonObject{{"keyid", signature.keyId}, {"sig", QString(signature.bytes.toBase64())}});
    return compactJson({{"payloadType", kPayloadType},
                        {"payload", QString(m_payload.toBase64())},
                        {"signatures", signatures}});
}

QStringList Envelope::keyHints() const
{
    QStringList hints;
    for (const Signature& signature : m_signatures)
        hints.append(signature.keyId);
    return hints;
}

Result<Statement> Envelope::open(const PublicKey& key) const
{
    const QByteArray message = preAuthenticationEncoding(m_payload);
    if (std::ranges::none_of(m_signatures,
                             [&](const Signature& s) { return key.verifies(message, s.bytes); }))
        return fail(ErrorCode::ApprovalSignature,
                    "The signature does not hold: the envelope was changed, or another key signed it.");
    return Statement::parse(m_payload);
}

Result<> checkInDate(const Statement& statement, Time now)
{
    if (statement.issued > now + kMaxClockSkew)
        return fail(ErrorCode::ApprovalExpired,
                    QString("This decision is dated %1, which is in the future. Check the signer's clock.")
                        .arg(formatTime(statement.issued)));
    if (statement.expires <= now)
        return fail(ErrorCode::ApprovalExpired,
                    QString("This decision expired at %1. Sign it again.").arg(formatTime(statement.expires))
                        + (now - statement.expires > 1h
                               ? QString(" The clock here reads %1. If that is wrong, the operator must run: "
                                         "countersign clock reset")
                                     .arg(formatTime(now))
                               : QString()));
    return {};
}

} // namespace countersign
