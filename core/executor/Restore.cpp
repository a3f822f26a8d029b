#include "executor/Restore.h"

#include "backup/RecoveryKey.h"
#include "base/Ids.h"
#include "executor/CachedStore.h"
#include "executor/Workers.h"
#include "executor/team/TeamSettings.h"
#include "http/Proxy.h"
#include "sandbox/ClusterSettings.h"
#include "store/Backup.h"

#include <QDirIterator>
#include <QScopeGuard>

#include <fcntl.h>

#include <cstdio>

namespace countersign {

namespace {

/// Fails, with the reason in words for the operator, unless the home is the backup as it went on to be.
Result<CarriedOver> carryDecisionsOver(const Home& home, const Home& staged)
{
    if (!QFile::exists(home.storeFile()))
        return fail(ErrorCode::NotFound, "There was no home here to learn from.");
    return guardStore([&]() -> Result<CarriedOver> {
               const Store later(home, systemTime());
               Store restored(staged, systemTime());
               if (!later.log().continues(restored.log()))
                   return fail(ErrorCode::Conflict,
                               "The log of the home that was here does not go on from the backup's.");
               return restored.carryOver(later);
           })
        .map_error([](const Error& error) {
            return error.code == ErrorCode::Conflict
                       ? error
                       : Error{error.code, "The home that was here is damaged."};
        });
}

void beginNewEpoch(CachedStore& store, const QJsonObject& details, const std::optional<PauseRecord>& pause)
{
    store.commit({"home.restored", {}, {}, details}, [&](Store::Writer& writer) {
        if (pause)
            writer.put(*pause);
        for (const PolicyRecord& policy : store.policiesUnder({})) {
            writer.renewEpoch(policy);
            if (pause)
                writer.quarantineForPause(policy);
        }
        for (const InvitationRecord& invitation : store.invitations())
            writer.remove(invitation);
    });
}

/// A backup by itself cannot know what was sent after it was taken.
void doubtUnsettledDeliveries(CachedStore& store)
{
    for (const DeliveryState state :
         {DeliveryState::Waiting, DeliveryState::Sending, DeliveryState::Failed}) {
        for (DeliveryRecord& delivery : store.deliveriesIn(state)) {
            const std::vector<ArtifactRecord> files = store.filesOf(delivery);
            // The latest of those that failed unsent could have been tried again.
            const auto awaitsRetry = [&](const ArtifactRecord& file) {
                return file.state == ArtifactState::Candidate
                       && store.deliveriesOf(file.id).back().id == delivery.id;
            };
            if (state == DeliveryState::Failed
                && (!delivery.isUnsent || std::ranges::none_of(files, awaitsRetry)))
                continue;
            delivery.isUnsent = false;
            delivery.detail
                = "It was unsettled in the backup that was restored, so it may have been sent since.";
            store.commit({"delivery.uncertain", delivery.tenant, {}, delivery.describedIn({})},
                         [&](Store::Writer& writer) {
                             writer.move(delivery, DeliveryState::Uncertain);
                             for (const ArtifactRecord& file : files) {
                                 if (Stage::of(file).awaitsApproval())
                                     writer.move(file, ArtifactMove::Approve);
                             }
                         });
        }
    }
}

QStringList teamFilesIn(const Home& home)
{
    QStringList names{"team.toml", "tls.pem", "tls.key"};
    if (const auto team = TeamSettings::of(home).value_or(std::nullopt))
        names << QDir(home.path()).relativeFilePath(team->certificateFile)
              << QDir(home.path()).relativeFilePath(team->keyFile);
    names.removeIf([&](const QString& name) {
        return !home.isTeams() || name.startsWith("../") || !QFile::exists(home.file(name));
    });
    return names;
}

Result<> copyPrivateFile(const QString& from, const QString& to)
{
    TRY(makePrivateFolder(QFileInfo(to).path()));
    return writePrivateFile(to, TRY(readSmallFile(from, kGiB)));
}

/// People keep the keys that they have now, for this executor and for others. Where the backup has another
/// for the same person, the one that the restored store knows is put in use.
Result<> keepOwnFiles(const Home& home, const Home& staged, bool isCarriedOver)
{
    // A team's home stays a team's, at the address and with the pin that its people know.
    QStringList names = teamFilesIn(home);
    for (const QString folder : {"keys", "executors", "scan"}) {
        for (QDirIterator files(home.file(folder), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            const QString name = QDir(home.path()).relativeFilePath(files.next());
            if (isCarriedOver || !QFile::exists(staged.file(name)))
                names << name;
        }
    }
    // So that nothing goes round a proxy, trusts an authority that has been struck off, or runs outside its
    // cluster.
    for (const char* name : {kProxyFile, kAuthoritiesFile, kClusterFile}) {
        if (QFile::exists(home.file(name)))
            names << name;
    }
    if (isCarriedOver && recovery_key::fromFile(home.file(recovery_key::kFileInHome)))
        names << recovery_key::kFileInHome;
    for (const QString& name : std::as_const(names))
        TRY(copyPrivateFile(home.file(name), staged.file(name)));
    return {};
}

Result<RestoreReport> settle(const Home& staged, Time taken, const Result<CarriedOver>& carried)
{
    CachedStore store(staged, systemTime);
    RestoreReport outcome{taken, carried.has_value()};
    std::optional<PauseRecord> pause;
    if (carried) {
        outcome.decisions = carried->decisions;
        outcome.filesLeftBehind = carried->filesLeftBehind;
    } else {
        doubtUnsettledDeliveries(store);
        pause
            = {.person = "A restore",
               .reason
               = QString(
                     "Whatever was decided after %1 may have been forgotten: removals, new keys, rejections, "
                     "deliveries, pauses, policies and secrets. Do those again before resuming.")
                     .arg(formatTime(taken)),
               .created = store.now()};
    }
    QJsonObject details = encodeObject(outcome);
    details.remove("paused"); // These two are not known yet.
    details.remove("uncertain");
    beginNewEpoch(store, details, pause);
    store.eraseUnusedBlobs(); // What has been deleted since the backup.

    outcome.paused = !store.pauses().empty();
    outcome.uncertain = std::ssize(store.deliveriesIn(DeliveryState::Uncertain))
                        + std::ssize(store.deliveriesIn(DeliveryState::Sending));
    if (carried)
        outcome.deliveriesLeftBehind = carried->deliveriesLeftBehind;
    else
        outcome.forgotten = carried.error().message + ' ' + pause->reason;
    return outcome;
}

} // namespace

Result<SigningKey> recoveryKeyOf(const Home& home)
{
    const QString path = home.file(recovery_key::kFileInHome);
    if (!QFile::exists(path))
        TRY(writePrivateFile(path, recovery_key::toText(SigningKey::generate())));
    return recovery_key::fromFile(path).map_error([&](const Error&) {
        return Error{
            ErrorCode::KeyUnavailable,
            path + " is damaged. Put your copy there, or run: countersign recovery save --renew FILE"};
    });
}

Result<RestoreReport> restoreHome(const Home& home, const QString& backup, QByteArray key)
{
    const BackupManifest manifest = TRY(BackupManifest::in(backup));
    if (manifest.isSealed() && key.isEmpty())
        key = TRY(manifest.openWith(TRY(recovery_key::fromFile(home.file(recovery_key::kFileInHome)))));

    const QString place = QDir(home.path()).canonicalPath();
    const Home staged(place + '.' + newId("replaced"));
    auto discard = qScopeGuard([&] { QDir(staged.path()).removeRecursively(); });
    TRY(unpackBackup(backup, manifest, key, staged.path()));
    const auto carried = carryDecisionsOver(home, staged);
    RestoreReport restored = TRY(guardStore([&] { return settle(staged, manifest.taken, carried); }));
    TRY(keepOwnFiles(home, staged, carried.has_value()));

    if (::renameat2(AT_FDCWD, QFile::encodeName(staged.path()).constData(), AT_FDCWD,
                    QFile::encodeName(place).constData(), RENAME_EXCHANGE)
        != 0)
        return failWithErrno(ErrorCode::Storage, "Cannot put the backup in the place of " + place);

    if (QDir(staged.path()).entryList(QDir::AllEntries | QDir::NoDotAndDotDot)
        != QStringList{"executor.lock"}) {
        discard.dismiss();
        restored.replaced = staged.path();
    }
    TRY(syncFolder(place + "/.."));
    return restored;
}

} // namespace countersign
