#include "delivery/StagedFolder.h"

#include <QDir>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>

namespace countersign {
namespace {

constexpr const char* kDraftName = "draft";
constexpr const char* kDiscardedName = "discarded";
constexpr mode_t kPublishedMode = 0755;

File folderWithin(const File& parent, const char* name)
{
    return File(::openat(parent.descriptor(), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC),
                "the set's folder");
}

/// For a folder of files alone. It follows no link.
void removeFolder(const File& parent, const char* name)
{
    const File folder = folderWithin(parent, name);
    if (!folder.isOpen())
        return;
    const QDir listed(QString("/proc/self/fd/%1").arg(folder.descriptor()));
    for (const QString& file : listed.entryList(QDir::Files))
        ::unlinkat(folder.descriptor(), QFile::encodeName(file).constData(), 0);
    ::unlinkat(parent.descriptor(), name, AT_REMOVEDIR);
}

bool renameWithoutReplacing(const File& from, const char* name, const File& to, const char* newName)
{
    if (::renameat2(from.descriptor(), name, to.descriptor(), newName, RENAME_NOREPLACE) == 0)
        return true;
    if (errno != EINVAL)
        return false;
    // Network shares lack that flag. Even without it, a folder replaces no file and no folder that holds any.
    struct stat status = {};
    if (::fstatat(to.descriptor(), newName, &status, AT_SYMLINK_NOFOLLOW) == 0)
        errno = EEXIST;
    return errno == ENOENT && ::renameat(from.descriptor(), name, to.descriptor(), newName) == 0;
}

} // namespace

StagedFolder::StagedFolder(const File& parent, const QString& hiddenName)
    : m_parent(parent)
    , m_hiddenName(QFile::encodeName(hiddenName))
{
}

StagedFolder::~StagedFolder()
{
    if (m_hidden.isOpen())
        discard();
}

Result<> StagedFolder::make()
{
    const QString cannotWrite = "Cannot write in " + m_parent.resolvedPath();
    discard();
    if (::mkdirat(m_parent.descriptor(), m_hiddenName.constData(), S_IRWXU) == 0)
        m_hidden = folderWithin(m_parent, m_hiddenName.constData());
    if (m_hidden.isOpen() && ::mkdirat(m_hidden.descriptor(), kDraftName, kPublishedMode) == 0)
        m_draft = folderWithin(m_hidden, kDraftName);
    return m_draft.isOpen() ? Result<>() : failWithErrno(ErrorCode::DeliveryFailed, cannotWrite);
}

Result<File> StagedFolder::add(const QString& name, unsigned mode) const
{
    if (!isPlainFileName(name))
        return fail(ErrorCode::DeliveryFailed, "A file of the set has a name that cannot be used.");
    File file(::openat(m_draft.descriptor(), QFile::encodeName(name).constData(),
                       O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode),
              "a file of the set");
    if (!file.isOpen())
        return failWithErrno(ErrorCode::DeliveryFailed, "Cannot write a file of the set");
    return file;
}

Result<> StagedFolder::publishAs(const QString& name, const Gate& gate) const
{
    const QString cannotPut = "Cannot put the set in " + m_parent.resolvedPath();
    // Some shares cannot sync a folder.
    if (::fsync(m_draft.descriptor()) != 0 && errno != EINVAL)
        return failWithErrno(ErrorCode::DeliveryFailed, cannotPut);
    TRY(gate());
    if (!renameWithoutReplacing(m_hidden, kDraftName, m_parent, QFile::encodeName(name).constData()))
        return failWithErrno(ErrorCode::DeliveryFailed, cannotPut);
    return {};
}

void StagedFolder::discard() const
{
    const File hidden = folderWithin(m_parent, m_hiddenName.constData());
    if (!hidden.isOpen())
        return;
    removeFolder(hidden, kDiscardedName);
    // Either this rename or the one that publishes comes first, so no file is taken out of what is published.
    ::renameat(hidden.descriptor(), kDraftName, hidden.descriptor(), kDiscardedName);
    removeFolder(hidden, kDiscardedName);
    ::unlinkat(m_parent.descriptor(), m_hiddenName.constData(), AT_REMOVEDIR);
}

} // namespace countersign
