#pragma once

#include "base/Result.h"

#include <memory>

namespace countersign {

constexpr qsizetype kMinPassphraseChars = 8;

/// Argon2id and secretbox. The result carries its salt, nonce and costs. Wipes `secret`.
Result<QJsonObject> sealWithPassphrase(QByteArray secret, const QString& passphrase);
Result<QByteArray> openWithPassphrase(const QJsonObject& sealed, const QString& passphrase);

constexpr qsizetype kSealingKeyBytes = 32;

/// An XChaCha20-Poly1305 key in guarded memory. A value opens only under the `label` that it was sealed with,
/// so one cannot be swapped for another.
class SealingKey {
public:
    /// Wipes `bytes`, as far as a QByteArray allows.
    static Result<SealingKey> fromBytes(QByteArray bytes);

    QByteArray seal(const QByteArray& secret, const QByteArray& label) const;
    Result<QByteArray> open(const QByteArray& sealed, const QByteArray& label) const;

private:
    SealingKey() = default;

    std::shared_ptr<unsigned char> m_key;
};

} // namespace countersign
