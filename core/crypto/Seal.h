#pragma once

#include "base/Result.h"

namespace countersign {

constexpr qsizetype kMinPassphraseChars = 8;

/// Argon2id and secretbox. The result carries its salt, nonce and costs. Wipes `secret`.
Result<QJsonObject> sealWithPassphrase(QByteArray secret, const QString& passphrase);
Result<QByteArray> openWithPassphrase(const QJsonObject& sealed, const QString& passphrase);

constexpr qsizetype kSealingKeyBytes = 32;

/// XChaCha20-Poly1305. It opens only under the same `label`, so one sealed value cannot be swapped for
/// another.
QByteArray sealWithKey(const QByteArray& secret, const QByteArray& label, const QByteArray& key);
Result<QByteArray> openWithKey(const QByteArray& sealed, const QByteArray& label, const QByteArray& key);

} // namespace countersign
