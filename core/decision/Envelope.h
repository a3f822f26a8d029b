#pragma once

#include "crypto/Keys.h"
#include "crypto/SecurityKey.h"
#include "decision/Statement.h"

#include <vector>

namespace countersign {

/// A DSSE envelope. Its statement can be reached only through a key that verifies it.
class Envelope {
public:
    static Envelope sign(const QByteArray& payload, const SigningKey& key);
    static Result<Envelope> parse(const QByteArray& bytes);

    /// The exact bytes that a signature covers.
    static QByteArray preAuthenticationEncoding(const QByteArray& payload);

    /// Adds a security key's signature, over the same bytes as the first. Other verifiers pass over it.
    void addTouch(const SecurityKey& key, const QByteArray& signature);
    /// Whether the key with this fingerprint was touched for it.
    Result<> checkTouched(const QString& fingerprint) const;

    QByteArray serialize() const;

    /// Unauthenticated hints at which keys to try.
    QStringList keyHints() const;

    Result<Statement> open(const PublicKey& key) const;

private:
    struct Signature {
        QString keyId;
        QByteArray bytes;
    };

    Envelope() = default;
    QByteArray m_payload;
    std::vector<Signature> m_signatures;
};

/// Whether a decision may still be used at `now`.
Result<> checkInDate(const Statement& statement, Time now);

} // namespace countersign
