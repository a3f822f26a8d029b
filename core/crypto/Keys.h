#pragma once

#include "base/Result.h"

#include <memory>

namespace countersign {

QByteArray randomBytes(qsizetype count);

class PublicKey {
public:
    static Result<PublicKey> fromBytes(const QByteArray& bytes);
    static Result<PublicKey> fromPem(const QString& pem);

    const QByteArray& bytes() const { return m_bytes; }
    QString pem() const;

    /// As OpenSSH prints it: `SHA256:` and unpadded base64.
    QString fingerprint() const;

    [[nodiscard]] bool verifies(QByteArrayView message, QByteArrayView signature) const;
    /// A sealed box, under this key's X25519 form. Only its private half opens that.
    QByteArray seal(QByteArrayView secret) const;
    bool operator==(const PublicKey&) const = default;

private:
    friend class SigningKey;
    explicit PublicKey(QByteArray bytes);
    QByteArray m_bytes;
};

/// An Ed25519 private key in guarded memory. Copies share it, and the last one wipes it.
class SigningKey {
public:
    static SigningKey generate();

    /// Wipes `seed`, as far as a QByteArray allows.
    static Result<SigningKey> fromSeed(QByteArray seed);

    QByteArray seed() const;
    PublicKey publicKey() const;
    QByteArray sign(QByteArrayView message) const;
    Result<QByteArray> unseal(QByteArrayView box) const;

private:
    SigningKey();
    std::shared_ptr<unsigned char> m_secret;
};

} // namespace countersign
