#include "operations/Backups.h"

#include "backup/Manifest.h"
#include "backup/RecoveryKey.h"
#include "base/Json.h"
#include "base/Tr.h"
#include "base/Units.h"
#include "client/Signing.h"
#include "platform/File.h"
#include "wording/PlainWords.h"

#include <QDir>
#include <QProcess>

namespace countersign {

namespace {

Result<QByteArray> openByOperator(const BackupManifest& manifest, const KeyStore& people, const QString& only)
{
    QStringList failures;
    for (const BackupRecipient& recipient : manifest.recipients) {
        const bool isHere
            = people.publicKey(recipient.person).map(&PublicKey::fingerprint) == recipient.fingerprint;
        if ((!isHere && !recipient.keyFile) || (!only.isEmpty() && recipient.person != only))
            continue;
        const auto key
            = isHere ? people.unlock(recipient.person) : people.unlock(recipient.person, *recipient.keyFile);
        if (key)
            return manifest.openWith(*key);
        failures << key.error().message;
    }
    failures << Tr::tr("The backup is sealed, and no operator's key that opens it is at hand. Give its "
                       "recovery key (--recovery-key FILE).");
    return fail(ErrorCode::KeyUnavailable, failures.join(' '));
}

Result<QByteArray> openBackup(const Home& home, const BackupManifest& manifest, const BackupKeys& keys)
{
    const auto openWith = std::bind_front(&BackupManifest::openWith, &manifest);
    if (!keys.recoveryKeyFile.isEmpty())
        return recovery_key::fromFile(keys.recoveryKeyFile).and_then(openWith);
    if (auto key = keys.client ? openWith(*keys.client->identity().key) : fail(ErrorCode::KeyUnavailable, {}))
        return key;
    if (auto key = recovery_key::fromFile(home.file(recovery_key::kFileInHome)).and_then(openWith))
        return key;
    return openByOperator(manifest, keys.people ? *keys.people : KeyStore(home), keys.person);
}

QString describeRestore(const RestoreReport& restored)
{
    QStringList parts{Tr::tr("The files are as they were %1, and unspent approvals are void.")
                          .arg(plainMoment(restored.taken))};
    if (restored.carriedOver)
        parts << Tr::tr("People, policies, secrets, pauses and what was decided about those files stay as "
                        "they last stood.");
    else
        parts << Tr::tr("Everything is paused.") << orEmpty(restored.forgotten);
    if (const qint64 files = orEmpty(restored.filesLeftBehind); files > 0)
        parts << Tr::tr("Left behind, as made since the backup: %1.").arg(counted(files, "file"));
    if (const QStringList sent = orEmpty(restored.deliveriesLeftBehind); !sent.isEmpty())
        parts << Tr::tr("Some of those were sent, so do not make and send them again: %1.")
                     .arg(sent.mid(0, 20).join(", ") + (sent.size() > 20 ? "…" : ""));
    if (const qint64 uncertain = restored.uncertain; uncertain > 0)
        parts << Tr::tr("Deliveries to reconcile: %1.").arg(uncertain);
    parts << Tr::tr("Whoever has seen a longer log will be warned, and can accept this one.");
    if (restored.replaced)
        parts << Tr::tr("What it replaced is in %1.").arg(*restored.replaced);
    return parts.join(' ');
}

Result<> checkNewKeyFile(const QString& path)
{
    const QFileInfo file(path);
    const QString folder = file.absoluteDir().canonicalPath() + '/';
    if (file.exists())
        return fail(ErrorCode::Conflict, Tr::tr("%1 exists already. Name a new file.").arg(path));
    if (!file.absoluteDir().exists())
        return fail(ErrorCode::Usage, Tr::tr("There is no folder %1.").arg(file.absolutePath()));
    if (file.absoluteDir().exists(BackupManifest::kSealedFile))
        return fail(ErrorCode::Usage,
                    Tr::tr("Beside a backup it would undo the seal. Save it somewhere else."));
    if (const QString home = QDir(Home::fromEnvironment().path()).canonicalPath();
        !home.isEmpty() && folder.startsWith(home + '/'))
        return fail(ErrorCode::Usage,
                    Tr::tr("In Countersign's home it would be lost with the home. Save it somewhere else."));
    return {};
}

} // namespace

Result<Explained<BackupView>> backUpTo(Client& client, const QString& folder)
{
    if (client.home().remote() && !folder.startsWith('/'))
        return fail(
            ErrorCode::Usage,
            Tr::tr(
                "The backup is made on the executor's machine, so name its folder there by its full path."));
    const BackupView made = TRY(submitChange(client, {}, BackUp{QDir(folder).absolutePath()}));
    QStringList parts{
        Tr::tr("The backup is in %1, sealed to the operators' keys and the recovery key.").arg(made.folder)};
    if (const QStringList damaged = made.damaged; !damaged.isEmpty())
        parts << Tr::tr("These were damaged or missing in the home: %1.").arg(damaged.join(", "));
    if (!made.recoveryKeySaved)
        parts << recoveryKeyWarning();
    return Explained<BackupView>{made, parts.join(' ')};
}

Result<Explained<RestoreReport>> restoreFrom(const Home& home, const QString& folder, const BackupKeys& keys)
{
    if (home.remote() || (home.isTeams() && Client::open(home, IfStopped::Fail)))
        return fail(
            ErrorCode::Conflict,
            Tr::tr(
                "A team's backup is restored on the executor's machine, as its user, while it is stopped."));
    if (keys.client && !keys.client->profile().holds(Role::Operator))
        return fail(ErrorCode::RoleMissing, Tr::tr("Only the operator restores a backup."));
    const BackupManifest manifest = TRY(BackupManifest::in(folder));
    const QByteArray key = manifest.isSealed() ? TRY(openBackup(home, manifest, keys)) : QByteArray();
    TRY(stopExecutor(home));

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("COUNTERSIGN_HOME", home.path());
    QProcess executor;
    executor.setProcessEnvironment(environment);
    executor.start(siblingProgram("countersignd"), {"--restore", folder});
    executor.write(key.toHex() + '\n');
    executor.waitForFinished(-1);
    const auto restored = parseStrictJson(executor.readAllStandardOutput()).and_then(decode<RestoreReport>);
    if (!restored)
        return fail(ErrorCode::Storage,
                    Tr::tr("Nothing was restored.") + ' ' + executor.readAllStandardError().trimmed());
    return Explained<RestoreReport>{*restored, describeRestore(*restored)};
}

Result<SavedKey> saveRecoveryKey(Client& client, const QString& path, Renewal renewal)
{
    TRY(checkNewKeyFile(path));
    if (const QFileInfo file(path); !client.home().remote())
        TRY(client.ask(CheckPlaceForKey{file.absoluteDir().canonicalPath()}));
    if (renewal == Renewal::Renew)
        TRY(submitChange(client, {}, RenewRecoveryKey()));
    TRY(writePrivateFile(path, TRY(client.ask(GetRecoveryKey())).text.toUtf8()));
    const QString fingerprint = TRY(recovery_key::fromFile(path)).publicKey().fingerprint();
    TRY(submitChange(client, {}, NoteRecoveryKeySaved{fingerprint}));
    const QString sentence
        = Tr::tr("The recovery key is in %1. Move it off this machine, as to a password manager, and keep it "
                 "apart from the backups.")
              .arg(path)
          + (renewal == Renewal::Renew ? ' ' + Tr::tr("Earlier backups still need the earlier key.")
                                       : QString());
    return SavedKey{QFileInfo(path).absoluteFilePath(), sentence, fingerprint};
}

Result<SavedKey> saveKeyOfBackup(const KeyStore& keys, const QString& person, const QString& folder,
                                 const QString& path)
{
    TRY(checkNewKeyFile(path));
    const QByteArray key = TRY(openByOperator(TRY(BackupManifest::in(folder)), keys, person));
    TRY(writePrivateFile(path, recovery_key::toText(TRY(SigningKey::fromSeed(key)))));
    return SavedKey{QFileInfo(path).absoluteFilePath(),
                    Tr::tr("%1 opens that one backup. Give it to restore, as --recovery-key.").arg(path)};
}

Result<PrincipalView> recoverOperator(const Home& home, const KeyStore& keys, const QString& name,
                                      KeyPlace place, const QString& recoveryKeyFile)
{
    if (home.isTeams())
        return fail(
            ErrorCode::Usage,
            Tr::tr("In a team, run this on the executor's machine instead: countersign team invite %1")
                .arg(name));
    const QString recoveryKey = recovery_key::toText(TRY(recovery_key::fromFile(recoveryKeyFile)));
    Client client = TRY(Client::open(home, IfStopped::Start));
    const KeyStore staging = keys.staging();
    staging.discard(name);
    const PublicKey key = TRY(staging.create(name, place)).publicKey();
    auto person = client.ask(EnrolByRecoveryKey{name, key.pem(), recoveryKey});
    if (person)
        TRY(keys.adoptStaged(name));
    else
        staging.discard(name);
    return person;
}

QString recoveryKeyWarning()
{
    return Tr::tr("The recovery key has not been saved, so a backup is lost if the operators' keys are.");
}

} // namespace countersign
