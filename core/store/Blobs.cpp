#include "store/Blobs.h"

#include "base/Ids.h"

#include <QDir>

#include <cstdio>
#include <fcntl.h>

namespace countersign {

Blobs::Draft::Draft(QString folder, QString path, File file)
    : m_folder(std::move(folder))
    , m_path(std::move(path))
    , m_file(std::move(file))
{
}

Blobs::Draft::~Draft()
{
    QFile::remove(m_path);
}

Result<> Blobs::Draft::write(QByteArrayView bytes)
{
    m_hasher.add(bytes);
    return m_file.write(bytes);
}

Result<Digest> Blobs::Draft::finish()
{
    const Digest digest = m_hasher.finish();
    TRY(m_file.sync());
    if (std::rename(QFile::encodeName(m_path).constData(),
                    QFile::encodeName(m_folder + '/' + digest.hex()).constData())
        != 0)
        return failWithErrno(ErrorCode::Storage, "Cannot store a file");
    TRY(syncFolder(m_folder));
    return digest;
}

Blobs::Blobs(QString folder)
    : m_folder(std::move(folder))
{
}

Result<Blobs> Blobs::in(const QString& folder)
{
    TRY(makePrivateFolder(folder));
    QDir(folder + "/drafts").removeRecursively();
    TRY(makePrivateFolder(folder + "/drafts"));
    return Blobs(folder);
}

Result<std::shared_ptr<Blobs::Draft>> Blobs::draft() const
{
    const QString path = m_folder + "/drafts/" + newId("draft");
    File file = TRY(File::open(path, O_RDWR | O_CREAT | O_EXCL, 0400));
    return std::make_shared<Draft>(m_folder, path, std::move(file));
}

Result<Digest> Blobs::put(QByteArrayView bytes) const
{
    if (bytes.isEmpty())
        return Digest();
    const auto blob = TRY(draft());
    TRY(blob->write(bytes));
    return blob->finish();
}

Result<File> Blobs::open(const Digest& digest) const
{
    return File::open(m_folder + '/' + digest.hex(), O_RDONLY);
}

Result<> Blobs::remove(const Digest& digest) const
{
    if (std::remove(QFile::encodeName(m_folder + '/' + digest.hex()).constData()) != 0)
        return failWithErrno(ErrorCode::Storage, "Cannot remove a stored file");
    return syncFolder(m_folder);
}

Result<QByteArray> Blobs::read(const Digest& digest) const
{
    if (digest == Digest())
        return QByteArray();
    const File file = TRY(open(digest));
    return file.readAt(0, file.size());
}

} // namespace countersign
