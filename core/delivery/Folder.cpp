#include "delivery/Folder.h"

#include "base/Ids.h"

#include <QDir>
#include <QScopeGuard>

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

bool readsBack(const File& folder, const FolderParcel& parcel)
{
    const auto file = File::openToRead(pathIn(folder, parcel.fileName));
    return file && file->digest() == parcel.digest;
}

Result<> copyChecked(const File& content, const File& target, const Digest& approved)
{
    Hasher hasher;
    TRY(content.readInChunks([&](QByteArrayView chunk) {
        hasher.add(chunk);
        return target.write(chunk);
    }));
    if (hasher.finish() != approved)
        return fail(ErrorCode::ApprovalPayload, "The stored bytes are not the ones that were approved.");
    return target.sync();
}

} // namespace

Result<Arrival> deliverToFolder(const File& content, const FolderParcel& parcel,
                                const std::function<Result<>()>& mayPublish)
{
    const File folder = TRY(openFolder(parcel.folder));
    const QByteArray finalName = QFile::encodeName(parcel.fileName);

    // A file with no name leaves nothing behind in a crash. Network shares need a hidden name instead.
    File draft(::openat(folder.descriptor(), ".", O_TMPFILE | O_WRONLY | O_CLOEXEC, kDeliveredMode),
               parcel.folder);
    const QByteArray draftName = draft.isOpen() ? QByteArray() : '.' + newId("countersign").toLatin1();
    if (!draft.isOpen())
        draft = File(::openat(folder.descriptor(), draftName.constData(),
                              O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kDeliveredMode),
                     parcel.folder);
    if (!draft.isOpen())
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot write in " + parcel.folder);
    const auto tidy = qScopeGuard([&] {
        if (!draftName.isEmpty())
            ::unlinkat(folder.descriptor(), draftName.constData(), 0);
    });

    TRY(copyChecked(content, draft, parcel.digest));
    TRY(mayPublish());

    // Both calls fail rather than replace. Some file systems have only one of them.
    const QByteArray draftPath = "/proc/self/fd/" + QByteArray::number(draft.descriptor());
    if (::linkat(AT_FDCWD, draftPath.constData(), folder.descriptor(), finalName.constData(),
                 AT_SYMLINK_FOLLOW)
            != 0
        && (draftName.isEmpty()
            || ::renameat2(folder.descriptor(), draftName.constData(), folder.descriptor(),
                           finalName.constData(), RENAME_NOREPLACE)
                   != 0))
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot put the file in " + parcel.folder);

    return folder.sync() && readsBack(folder, parcel) ? Arrival::Verified : Arrival::Unconfirmed;
}

bool isInFolder(const FolderParcel& parcel)
{
    const auto folder = openFolder(parcel.folder);
    return folder && readsBack(*folder, parcel);
}

QString resolvePath(const QString& path)
{
    const QFileInfo entry(QDir::cleanPath(path));
    if (entry.exists())
        return entry.canonicalFilePath();
    return QDir(resolvePath(entry.absolutePath())).filePath(entry.fileName());
}

} // namespace countersign
