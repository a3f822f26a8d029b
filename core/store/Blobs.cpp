#include "store/Blobs.h"

#include "base/Ids.h"

#include <QDirIterator>
#include <QFileInfo>

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

namespace countersign {

struct Blobs::Custody {
    std::mutex mutex;
    QHash<QByteArray, qint64> pins;
    QSet<QByteArray> doubted;
    std::weak_ptr<void> freeze;
};

struct Blobs::Lease {
    explicit Lease(std::shared_ptr<Custody> shared)
        : custody(std::move(shared))
    {
    }
    Q_DISABLE_COPY_MOVE(Lease)

    ~Lease()
    {
        const std::scoped_lock lock(custody->mutex);
        for (const QByteArray& digest : std::as_const(pinned)) {
            if (--custody->pins[digest] == 0)
                custody->pins.remove(digest);
            custody->doubted.insert(digest);
        }
    }

    void pin(const Digest& digest)
    {
        const std::scoped_lock lock(custody->mutex);
        ++custody->pins[digest.bytes()];
        pinned.append(digest.bytes());
    }

    std::shared_ptr<Custody> custody;
    QByteArrayList pinned;
};

Blobs::Draft::Draft(QString folder, QString path, File file, std::shared_ptr<Lease> lease)
    : m_folder(std::move(folder))
    , m_path(std::move(path))
    , m_file(std::move(file))
    , m_lease(std::move(lease))
{
}

Blobs::Draft::~Draft()
{
    if (!m_stored)
        QFile::remove(m_path);
}

Result<> Blobs::Draft::write(QByteArrayView bytes)
{
    TRY(m_written);
    m_hasher.add(bytes);
    m_written = checkRoomForContent(m_folder, bytes.size()).and_then([&] { return m_file.write(bytes); });
    if (!m_written)
        std::ignore = ::ftruncate(m_file.descriptor(), 0);
    else if (bytes.size() >= kChunkBytes / 2)
        m_file.startSync();
    return m_written;
}

Result<Digest> Blobs::Draft::finish()
{
    TRY(m_written);
    if (m_stored)
        return *m_stored;
    const Digest digest = m_hasher.finish();
    m_lease->pin(digest);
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
    , m_custody(std::make_shared<Custody>())
{
}

Result<Blobs> Blobs::in(const QString& folder)
{
    TRY(makePrivateFolder(folder));
    TRY(makePrivateFolder(folder + "/drafts"));
    for (QDirIterator drafts(folder + "/drafts", QDir::Files); drafts.hasNext();)
        QFile::remove(drafts.next());
    return Blobs(folder);
}

Result<std::shared_ptr<Blobs::Draft>> Blobs::draft() const
{
    const QString path = m_folder + "/drafts/" + newId("draft");
    File file = TRY(File::open(path, O_RDWR | O_CREAT | O_EXCL, 0400));
    return std::make_shared<Draft>(m_folder, path, std::move(file), m_lease ? m_lease : leased().m_lease);
}

Result<std::shared_ptr<Blobs::Draft>> Blobs::draftOf(const Digest& digest) const
{
    const std::shared_ptr<Lease> lease = m_lease ? m_lease : leased().m_lease;
    lease->pin(digest);
    auto held = std::make_shared<Draft>(m_folder, QString(), TRY(open(digest)), lease);
    held->m_stored = digest;
    return held;
}

Result<Digest> Blobs::put(QByteArrayView bytes) const
{
    if (bytes.isEmpty())
        return Digest();
    // Most tasks have the same parameters, and many the same script, which need not wait for the disk again.
    if (const Digest digest = Digest::of(bytes); m_lease) {
        m_lease->pin(digest);
        if (read(digest) == bytes.toByteArray())
            return syncFolder(m_folder).map([&] { return digest; });
    }
    const auto blob = TRY(draft());
    TRY(blob->write(bytes));
    return blob->finish();
}

Result<File> Blobs::open(const Digest& digest) const
{
    return File::open(m_folder + '/' + digest.hex(), O_RDONLY);
}

qint64 Blobs::sizeOf(const Digest& digest) const
{
    return QFileInfo(m_folder + '/' + digest.hex()).size();
}

Blobs Blobs::leased() const
{
    Blobs copy = *this;
    copy.m_lease = std::make_shared<Lease>(m_custody);
    return copy;
}

std::shared_ptr<void> Blobs::freeze() const
{
    const std::scoped_lock lock(m_custody->mutex);
    std::shared_ptr<void> token = m_custody->freeze.lock();
    if (!token)
        m_custody->freeze = token = std::make_shared<bool>();
    return token;
}

void Blobs::doubt(const Digest& digest) const
{
    const std::scoped_lock lock(m_custody->mutex);
    m_custody->doubted.insert(digest.bytes());
}

void Blobs::doubtAllBut(const QSet<QString>& hexDigests) const
{
    for (QDirIterator files(m_folder, QDir::Files); files.hasNext();) {
        const QString name = files.nextFileInfo().fileName();
        if (const auto digest = Digest::parse(name); digest && !hexDigests.contains(name))
            doubt(*digest);
    }
}

void Blobs::eraseDoubted(const std::function<bool(const Digest&)>& isUsed) const
{
    const std::scoped_lock lock(m_custody->mutex);
    if (!m_custody->freeze.expired())
        return;
    // One that is pinned comes into doubt again when its lease ends.
    for (const QByteArray& bytes : std::exchange(m_custody->doubted, {})) {
        if (const auto digest = Digest::fromBytes(bytes);
            digest && !m_custody->pins.contains(bytes) && !isUsed(*digest))
            QFile::remove(m_folder + '/' + digest->hex());
    }
}

Result<QByteArray> Blobs::read(const Digest& digest) const
{
    if (digest == Digest())
        return QByteArray();
    const File file = TRY(open(digest));
    return file.readAt(0, file.size());
}

} // namespace countersign
