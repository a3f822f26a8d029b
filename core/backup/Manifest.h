#pragma once

#include "base/Codec.h"
#include "crypto/Keys.h"

namespace countersign {

/// One key that opens a backup.
struct BackupRecipient {
    QString person; ///< An operator. Empty for the recovery key.
    QString fingerprint;
    QByteArray box; ///< The backup's own key, sealed to this one.
    /// The operator's key file, if the home had it. It is of use only with their passphrase or their keyring.
    std::optional<QJsonObject> keyFile;
};
DESCRIBE(BackupRecipient, person, fingerprint, box, keyFile)

/// A backup's `backup.json`, which is written last. docs/storage.md has both formats.
struct BackupManifest {
    static constexpr const char* kFile = "backup.json";
    static constexpr const char* kSealedFile = "home.sealed";
    static constexpr qint64 kPlainFormat = 1;
    static constexpr qint64 kSealedFormat = 2;

    qint64 format = 0;
    Time taken;
    /// Of the backup's own key, taken as a recovery key. That opens this one backup.
    QString ownFingerprint;
    std::vector<BackupRecipient> recipients;
    // Only in the plain format.
    std::optional<QJsonObject> files; ///< The digest of each, by name.
    std::optional<QStringList> damaged;

    static Result<BackupManifest> in(const QString& folder);
    static Result<BackupManifest> parse(const QByteArray& json);

    bool isSealed() const { return format == kSealedFormat; }
    /// The backup's own key.
    Result<QByteArray> openWith(const SigningKey& key) const;
};
DESCRIBE(BackupManifest, format, taken, ownFingerprint, recipients, files, damaged)

} // namespace countersign
