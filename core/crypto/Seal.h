#pragma once

#include "base/Result.h"

namespace countersign {

constexpr qsizetype kMinPassphraseChars = 8;

/// Argon2id and secretbox. The result carries its salt, nonce and costs. Wipes `secret`.
Result<QJsonObject> sealWithPassphrase(QByteArray secret, const QString& passphrase);
Result<QByteArray> openWithPassphrase(const QJsonObject& sealed, const QString& passphrase);

} // namespace countersign
