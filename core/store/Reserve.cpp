#include "store/Reserve.h"

#include "base/Limits.h"

#include <QFile>

#include <fcntl.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>

namespace countersign {

namespace {

/// Little at a time, since whatever filled the disk may take it first.
constexpr qint64 kSliceBytes = 512 * kKiB;

struct DiskSpace {
    qint64 total = std::numeric_limits<qint64>::max();
    qint64 free = total;

    /// A file system that gives no size is taken to have room.
    static DiskSpace at(const QString& folder)
    {
        struct statvfs disk = {};
        if (::statvfs(QFile::encodeName(folder).constData(), &disk) != 0 || disk.f_blocks == 0)
            return {};
        return {static_cast<qint64>(disk.f_blocks * disk.f_frsize),
                static_cast<qint64>(disk.f_bavail * disk.f_frsize)};
    }
};

} // namespace

Reserve::Reserve(const Home& home)
    : m_home(home)
    , m_hasLostDecision(QFile::exists(path(true)))
    , m_wholeBytes(std::clamp(DiskSpace::at(home.path()).total / 16, kMiB, 16 * kMiB))
    , m_file(File::open(path(m_hasLostDecision), O_RDWR).value_or(File()))
{
    if (DiskSpace::at(home.path()).free < kSliceBytes)
        giveSome();
}

QString Reserve::path(bool hasLostDecision) const
{
    return m_home.file(hasLostDecision ? "reserve.decision-lost" : "reserve");
}

bool Reserve::giveSome()
{
    const qint64 size = m_file.size();
    // Some file systems free blocks only as their journal commits.
    return size > 0 && ::ftruncate(m_file.descriptor(), std::max<qint64>(size - kSliceBytes, 0)) == 0
           && m_file.sync();
}

void Reserve::refill()
{
    if (!m_file.isOpen())
        m_file = File::open(path(m_hasLostDecision), O_RDWR | O_CREAT).value_or(File());
    if (!isDrawnOn())
        return;
    const qint64 size = m_file.size();
    if (const qint64 more = std::min(m_wholeBytes - size, DiskSpace::at(m_home.path()).free - kSliceBytes);
        more > 0)
        ::posix_fallocate(m_file.descriptor(), size, more);
}

bool Reserve::isDrawnOn() const
{
    return m_file.size() < m_wholeBytes;
}

void Reserve::setLostDecision(bool isLost)
{
    if (m_hasLostDecision.exchange(isLost) != isLost && QFile::rename(path(!isLost), path(isLost)))
        std::ignore = syncFolder(m_home.path());
}

Result<> checkRoomForContent(const QString& folder, qint64 bytes)
{
    const DiskSpace disk = DiskSpace::at(folder);
    if (disk.free - bytes < std::clamp(disk.total / 12, 2 * kMiB, 64 * kMiB))
        return fail(ErrorCode::LimitDisk, "The executor's disk has no room for this. Security staff can "
                                          "delete files, or the operator can make room.");
    return {};
}

} // namespace countersign
