#include "delivery/Folder.h"

#include "base/Ids.h"
#include "base/Units.h"
#include "delivery/StagedFolder.h"

#include <QDir>
#include <QScopeGuard>
#include <QStorageInfo>

#include <fcntl.h>
#include <unistd.h>

namespace countersign {
namespace {

constexpr unsigned kDeliveredMode = 0644;

/// A path through the open folder, which stays the same folder whatever is renamed meanwhile.
QString pathIn(const File& folder, const QString& name)
{
    return QString("/proc/self/fd/%1/%2").arg(QString::number(folder.descriptor()), name);
}

Result<File> openFolder(const QString& path)
{
    File folder = TRY(File::open(path, O_RDONLY | O_DIRECTORY));
    if (folder.resolvedPath() != path)
        return fail(ErrorCode::DeliveryFailed,
                    path + " now leads somewhere other than the place that was approved.");
    return folder;
}

DeliveryResult resultOfLooking(bool isThere)
{
    return isThere ? DeliveryResult{DeliveryOutcome::Verified, "It arrived, and was read back unchanged."}
                   : DeliveryResult{DeliveryOutcome::Uncertain,
                                    "It is not in the folder now, though it may have been collected."};
}

/// The same for each try, so that the next clears away what a crash left.
QString stagingNameOf(const DeliveryRequest& set)
{
    return ".countersign-" + Digest::of(set.address.toUtf8() + set.digest.bytes()).hex().left(16);
}

} // namespace

QFileInfo FolderDestination::target() const
{
    const QString path = QUrl(request().address).toLocalFile();
    return QFileInfo(request().files.empty() ? path : QDir::cleanPath(path));
}

Result<Digest> FolderDestination::read(const File& file, const File& copy) const
{
    Hasher hasher;
    qint64 size = 0;
    TRY(file.readInChunks([&](QByteArrayView chunk) -> Result<> {
        noteProgress();
        hasher.add(chunk);
        size += chunk.size();
        if (!copy.isOpen())
            return {};
        TRY(copy.write(chunk));
        return size % kBytesBetweenSyncs == 0 ? copy.sync() : Result<>();
    }));
    return hasher.finish();
}

Result<> FolderDestination::publish(const File& content, const Gate& gate) const
{
    const QString path = target().path();
    const File folder = TRY(openFolder(path));
    const QByteArray finalName = QFile::encodeName(target().fileName());

    // A file with no name leaves nothing behind in a crash. Network shares need a hidden name instead.
    File draft(::openat(folder.descriptor(), ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, kDeliveredMode), path);
    const QByteArray draftName = draft.isOpen() ? QByteArray() : '.' + newId("countersign").toLatin1();
    if (!draft.isOpen())
        draft = File(::openat(folder.descriptor(), draftName.constData(),
                              O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kDeliveredMode),
                     path);
    if (!draft.isOpen())
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot write in " + path);
    const auto tidy = qScopeGuard([&] {
        if (!draftName.isEmpty())
            ::unlinkat(folder.descriptor(), draftName.constData(), 0);
    });

    TRY(checkIntact(read(content, draft), request().digest));
    TRY(draft.sync());
    TRY(gate());

    // Both calls fail rather than replace. Some file systems have only one of them.
    const QByteArray draftPath = "/proc/self/fd/" + QByteArray::number(draft.descriptor());
    if (::linkat(AT_FDCWD, draftPath.constData(), folder.descriptor(), finalName.constData(),
                 AT_SYMLINK_FOLLOW)
            != 0
        && (draftName.isEmpty()
            || ::renameat2(folder.descriptor(), draftName.constData(), folder.descriptor(),
                           finalName.constData(), RENAME_NOREPLACE)
                   != 0))
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot put the file in " + path);

    return {};
}

DeliveryResult FolderDestination::send(const File& content, const Gate& gate, const std::stop_token&)
{
    if (const auto published = publish(content, gate); !published)
        return unsent(published.error());
    return confirm(look());
}

DeliveryResult FolderDestination::confirm(const DeliveryResult& found) const
{
    const bool isDurable = syncFolder(target().path()).has_value();
    return isDurable && found.outcome == DeliveryOutcome::Verified
               ? found
               : DeliveryResult{DeliveryOutcome::Uncertain,
                                "It was put in the folder, but could not be read back."};
}

DeliveryResult FolderDestination::look()
{
    const auto digest = openFolder(target().path())
                            .and_then([&](const File& folder) {
                                return File::openToRead(pathIn(folder, target().fileName()));
                            })
                            .and_then([this](const File& file) { return read(file); });
    return resultOfLooking(digest == request().digest);
}

Result<> FolderDestination::publishSet(const std::vector<File>& contents, const Gate& gate) const
{
    const File folder = TRY(openFolder(target().path()));
    StagedFolder staged(folder, stagingNameOf(request()));
    TRY(staged.make());
    for (size_t index = 0; index < contents.size(); ++index) {
        const SetFile& file = request().files.at(index);
        const File draft = TRY(staged.add(file.name, kDeliveredMode));
        TRY(checkIntact(read(contents[index], draft), file.sha256));
        TRY(draft.sync());
        noteProgress();
    }
    return staged.publishAs(target().fileName(), gate);
}

DeliveryResult FolderDestination::sendSet(const std::vector<File>& contents, const Gate& gate,
                                          const std::stop_token&)
{
    if (const auto published = publishSet(contents, gate); !published)
        return unsent(published.error());
    return confirm(lookForSet());
}

DeliveryResult FolderDestination::lookForSet()
{
    if (const auto parent = openFolder(target().path()))
        StagedFolder(*parent, stagingNameOf(request())).discard();
    const auto folder = openFolder(target().filePath());
    return resultOfLooking(
        folder && std::ranges::all_of(request().files, [&](const SetFile& file) {
            return File::openToRead(pathIn(*folder, file.name)).and_then([this](const File& found) {
                return read(found);
            }) == file.sha256;
        }));
}

Result<QString> FolderDestination::test()
{
    const File folder = TRY(openFolder(target().path()));
    if (::faccessat(folder.descriptor(), ".", W_OK | X_OK, AT_EACCESS) != 0)
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot write in " + target().path());
    return QString("The folder can be written, and has %1 free.")
        .arg(describeSize(QStorageInfo(target().path()).bytesAvailable()));
}

} // namespace countersign
