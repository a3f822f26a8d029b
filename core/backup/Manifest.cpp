#include "backup/Manifest.h"

#include "base/Json.h"
#include "base/Limits.h"
#include "platform/File.h"

#include <QFile>

namespace countersign {

Result<BackupManifest> BackupManifest::in(const QString& folder)
{
    const QString path = folder + '/' + kFile;
    if (!QFile::exists(path))
        return fail(ErrorCode::InputInvalid,
                    QString("%1 is not a whole backup: it has no %2.").arg(folder, kFile));
    return parse(TRY(readSmallFile(path, kGiB)));
}

Result<BackupManifest> BackupManifest::parse(const QByteArray& json)
{
    auto manifest = parseStrictJson(json).and_then(decode<BackupManifest>);
    if (!manifest || (!manifest->isSealed() && (manifest->format != kPlainFormat || !manifest->files)))
        return fail(ErrorCode::InputInvalid,
                    "The backup is damaged, or was made by a later version of Countersign.");
    return manifest;
}

Result<QByteArray> BackupManifest::openWith(const SigningKey& key) const
{
    if (key.publicKey().fingerprint() == ownFingerprint)
        return key.seed();
    const auto found
        = std::ranges::find(recipients, key.publicKey().fingerprint(), &BackupRecipient::fingerprint);
    if (found == recipients.end())
        return fail(ErrorCode::KeyUnavailable,
                    "That key is not one of those that this backup was sealed to.");
    return key.unseal(found->box);
}

} // namespace countersign
