#include "store/Backup.h"

#include "backup/RecoveryKey.h"
#include "base/Frame.h"
#include "base/Json.h"
#include "base/Limits.h"
#include "crypto/Seal.h"
#include "crypto/SealedStream.h"
#include "store/Dump.h"

#include <QDirIterator>

#include <fcntl.h>
#include <unistd.h>

namespace countersign {

namespace {

constexpr const char* kDumpFile = "store.jsonl";

/// All but the store and its blobs.
QStringList settingsIn(const Home& home)
{
    QStringList names{"log.key",        "secrets.key",  recovery_key::kFileInHome,
                      kAuthoritiesFile, "cluster.toml", "proxy.toml",
                      "team.toml",      "tls.pem",      "tls.key"};
    for (const char* folder : {"keys", "scan"}) {
        for (QDirIterator files(home.file(folder), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            names.append(QDir(home.path()).relativeFilePath(files.next()));
    }
    names.removeIf([&](const QString& name) { return !QFile::exists(home.file(name)); });
    return names;
}

BackupRecipient recipientFor(const Home& home, const QString& person, const PublicKey& key,
                             const QByteArray& backupKey)
{
    BackupRecipient recipient{person, key.fingerprint(), key.seal(backupKey)};
    if (const auto file
        = readSmallFile(home.file("keys/" + person + ".json"), kMiB).and_then(parseStrictJson);
        file && file->value("public_key_pem") == key.pem())
        recipient.keyFile = *file;
    return recipient;
}

/// What is sealed is a run of frames, each with a piece of the file that it names.
class Packer {
public:
    Packer(const Home& home, StreamSealer& sealer)
        : m_home(home)
        , m_sealer(sealer)
    {
    }

    /// Gives the digest of what it packed.
    Result<Digest> addFile(const QString& name, const File& file)
    {
        Hasher hasher;
        if (file.size() == 0)
            TRY(addPiece(name, {}));
        TRY(file.readInChunks([&](QByteArrayView bytes) {
            hasher.add(bytes);
            return addPiece(name, bytes);
        }));
        return hasher.finish();
    }

    /// Gives the blobs that the store uses.
    Result<QStringList> addStore()
    try {
        Database database(m_home.storeFile());
        QStringList blobs;
        QByteArray lines;
        database.transact([&] {
            dumpDatabase(database, [&](QByteArrayView line) -> Result<> {
                for (lines.append(line); lines.size() >= kChunkBytes; lines.remove(0, kChunkBytes))
                    TRY(addPiece(kDumpFile, QByteArrayView(lines).first(kChunkBytes)));
                return {};
            });
            database.forEach("SELECT DISTINCT sha256 FROM uses", {},
                             [&](const Row& row) { blobs.append("blobs/" + row["sha256"].toString()); });
        });
        return addPiece(kDumpFile, lines).map([&] { return blobs; });
    } catch (const StoreFailure& failure) {
        return Failure(failure.error);
    }

private:
    Result<> addPiece(const QString& name, QByteArrayView bytes)
    {
        return m_sealer.add(Frame{{{"file", name}}, bytes.toByteArray()}.encode());
    }

    const Home& m_home;
    StreamSealer& m_sealer;
};

/// Writes the files of a new home, one after another.
class Unpacker {
public:
    explicit Unpacker(QString folder)
        : m_folder(std::move(folder))
    {
    }

    Result<> addPiece(const QString& name, QByteArrayView bytes)
    {
        if (name.isEmpty() || name.split('/').contains(".."))
            return fail(ErrorCode::InputInvalid, "It names a file outside the home.");
        if (name != m_name) {
            TRY(makePrivateFolder(QFileInfo(m_folder + '/' + name).path()));
            m_file = TRY(File::open(m_folder + '/' + name, O_WRONLY | O_CREAT | O_EXCL));
            m_name = name;
        }
        return m_file.write(bytes);
    }

private:
    QString m_folder;
    QString m_name;
    File m_file;
};

Result<> unpackSealed(const QString& backup, const QByteArray& key, const QString& folder)
{
    Unpacker unpacker(folder);
    FrameDecoder decoder;
    const File sealed = TRY(File::openToRead(backup + '/' + BackupManifest::kSealedFile));
    TRY(openSealedStream(sealed, key, [&](QByteArrayView block) -> Result<> {
        decoder.add(block);
        while (const auto piece = TRY(decoder.next()))
            TRY(unpacker.addPiece(piece->text("file"), piece->body));
        return {};
    }));
    try {
        loadDatabase(folder + '/' + kDumpFile, folder + '/' + kStoreFile);
    } catch (const StoreFailure& failure) {
        return Failure(failure.error);
    }
    QFile::remove(folder + '/' + kDumpFile);
    return {};
}

Result<> unpackPlain(const QString& backup, const QJsonObject& files, const QString& folder)
{
    if (!files.contains(kStoreFile))
        return fail(ErrorCode::InputInvalid, "It has no store.");
    Unpacker unpacker(folder);
    for (auto file = files.begin(); file != files.end(); ++file) {
        Hasher hasher;
        TRY(unpacker.addPiece(file.key(), {}));
        TRY(TRY(File::openToRead(backup + '/' + file.key())).readInChunks([&](QByteArrayView bytes) {
            hasher.add(bytes);
            return unpacker.addPiece(file.key(), bytes);
        }));
        if (hasher.finish().hex() != file->toString())
            return fail(ErrorCode::InputInvalid, QString("Its %1 is damaged.").arg(file.key()));
    }
    return {};
}

} // namespace

Result<BackupSummary> writeBackup(const Home& home, const Blobs& blobs,
                                  const std::map<QString, PublicKey>& recipients, const BackupOutput& output)
{
    const auto freeze = blobs.freeze();
    const QByteArray key = randomBytes(kSealingKeyBytes);
    StreamSealer sealer(key, std::bind_front(output, BackupManifest::kSealedFile));
    Packer packer(home, sealer);

    const QStringList settings = settingsIn(home);
    BackupSummary summary{systemTime(), settings.size() + 1};
    for (const QString& name : settings)
        TRY(packer.addFile(name, TRY(File::openToRead(home.file(name)))));
    for (const QString& name : TRY(packer.addStore())) {
        const auto blob = File::openToRead(home.file(name));
        summary.files += blob ? 1 : 0;
        if (!blob || name != "blobs/" + TRY(packer.addFile(name, *blob)).hex())
            summary.damaged.append(name);
    }
    TRY(sealer.finish());

    const PublicKey own = TRY(SigningKey::fromSeed(key)).publicKey();
    BackupManifest manifest{BackupManifest::kSealedFormat, summary.taken, own.fingerprint()};
    for (const auto& [person, publicKey] : recipients)
        manifest.recipients.push_back(recipientFor(home, person, publicKey, key));
    TRY(output(BackupManifest::kFile, compactJson(encode(manifest).toObject())));
    return summary;
}

Result<> unpackBackup(const QString& backup, const BackupManifest& manifest, const QByteArray& key,
                      const QString& folder)
{
    TRY(makePrivateFolder(folder));
    const auto unpacked = manifest.isSealed() ? unpackSealed(backup, key, folder)
                                              : unpackPlain(backup, *manifest.files, folder);
    if (!unpacked)
        return fail(unpacked.error().code,
                    QString("The backup in %1 cannot be used. %2").arg(backup, unpacked.error().message));
    if (::syncfs(TRY(File::open(folder, O_RDONLY | O_DIRECTORY)).descriptor()) != 0)
        return failWithErrno(ErrorCode::Storage, "Cannot save " + folder);
    return {};
}

} // namespace countersign
