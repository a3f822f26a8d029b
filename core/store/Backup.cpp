#include "store/Backup.h"

#include "base/Json.h"
#include "base/Limits.h"
#include "base/Time.h"
#include "store/Database.h"

#include <QDirIterator>
#include <QScopeGuard>

#include <fcntl.h>

namespace countersign {

namespace {

constexpr const char* kManifest = "backup.json";
constexpr int kBackupFormat = 1;

/// Returns the digest of what it copied.
Result<QString> copyInto(const QString& folder, const QString& name, const QString& from)
{
    const File source = TRY(File::openToRead(from + '/' + name));
    TRY(makePrivateFolder(QFileInfo(folder + '/' + name).path()));
    const File copy = TRY(File::open(folder + '/' + name, O_WRONLY | O_CREAT | O_EXCL));
    Hasher hasher;
    TRY(source.readInChunks([&](QByteArrayView bytes) {
        hasher.add(bytes);
        return copy.write(bytes);
    }));
    TRY(copy.sync());
    return hasher.finish().hex();
}

Result<> syncFolders(const QString& root)
{
    for (QDirIterator folders(root, QDir::Dirs | QDir::NoDotAndDotDot, QDirIterator::Subdirectories);
         folders.hasNext();)
        TRY(syncFolder(folders.next()));
    return syncFolder(root).and_then([&] { return syncFolder(root + "/.."); });
}

/// All but the store and its blobs.
QStringList settingsIn(const Home& home)
{
    QStringList names{"log.key", "secrets.key", "authorities.pem", "team.toml", "tls.pem", "tls.key"};
    for (const char* folder : {"keys", "scan"}) {
        for (QDirIterator files(home.file(folder), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            names.append(QDir(home.path()).relativeFilePath(files.next()));
    }
    names.removeIf([&](const QString& name) { return !QFile::exists(home.file(name)); });
    return names;
}

/// Returns the blobs that the copy uses.
Result<QStringList> copyStore(const Home& home, const QString& folder)
try {
    Database(home.storeFile()).select("VACUUM INTO ?", {QString(folder + '/' + kStoreFile)});
    QStringList blobs;
    for (const Row& row : Database(folder + '/' + kStoreFile).select("SELECT DISTINCT sha256 FROM uses"))
        blobs.append("blobs/" + row["sha256"].toString());
    return blobs;
} catch (const StoreFailure& failure) {
    return Failure(failure.error);
}

Result<> makeNewFolder(const QString& folder)
{
    if (QFileInfo::exists(folder))
        return fail(ErrorCode::Conflict, folder + " exists already. Name a new folder.");
    return makePrivateFolder(folder);
}

} // namespace

Result<QJsonObject> writeBackup(const Home& home, const Blobs& blobs, const QString& folder,
                                const std::stop_token& stop)
{
    TRY(makeNewFolder(folder));
    auto discard = qScopeGuard([&] { QDir(folder).removeRecursively(); });
    const auto freeze = blobs.freeze();
    const Time taken = systemTime();
    // These go first, since they mark the folder as one that no policy may read.
    QJsonObject files;
    for (const QString& name : settingsIn(home))
        files[name] = TRY(copyInto(folder, name, home.path()));
    const QStringList used = TRY(copyStore(home, folder));
    const File store = TRY(File::openToRead(folder + '/' + kStoreFile));
    TRY(store.sync());
    files[kStoreFile] = TRY(store.digest()).hex();

    QStringList damaged;
    for (const QString& name : used) {
        if (stop.stop_requested())
            return fail(ErrorCode::Cancelled, "The executor stopped before the backup was whole.");
        // One bad blob must not keep everything else from being saved.
        const QString digest
            = QFile::exists(home.file(name)) ? TRY(copyInto(folder, name, home.path())) : QString();
        if (!digest.isEmpty())
            files[name] = digest;
        if (name != "blobs/" + digest)
            damaged.append(name);
    }
    QJsonObject manifest{{"format", kBackupFormat},
                         {"taken", formatTime(taken)},
                         {"files", files},
                         {"damaged", toJsonArray(damaged)}};
    TRY(syncFolders(folder));
    TRY(writePrivateFile(folder + '/' + kManifest, compactJson(manifest)));
    discard.dismiss();
    return manifest;
}

Result<QJsonObject> unpackBackup(const QString& backup, const QString& folder)
{
    auto manifest = readSmallFile(backup + '/' + kManifest, kGiB).and_then(parseStrictJson);
    if (!manifest)
        return fail(ErrorCode::InputInvalid, backup + " is not a whole backup. " + manifest.error().message);
    const QJsonObject files = manifest->value("files").toObject();
    if (manifest->value("format") != kBackupFormat || !files.contains(kStoreFile))
        return fail(ErrorCode::InputInvalid,
                    backup + " is damaged, or was made by a later version of Countersign.");
    TRY(makeNewFolder(folder));
    for (auto file = files.begin(); file != files.end(); ++file) {
        if (file.key().split('/').contains("..")
            || TRY(copyInto(folder, file.key(), backup)) != file->toString())
            return fail(ErrorCode::InputInvalid, QString("The backup's %1 is damaged.").arg(file.key()));
    }
    TRY(syncFolders(folder));
    return manifest;
}

} // namespace countersign
