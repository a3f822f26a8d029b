#include "support/Mounts.h"

#include <QDir>
#include <QStorageInfo>
#include <QTest>

#include <sched.h>
#include <sys/mount.h>
#include <sys/statvfs.h>

#include <csignal>

namespace countersign::test {

namespace {

void mustRun(const QString& program, const QStringList& arguments)
{
    must(QProcess::execute(program, arguments) == 0 ? Result<>()
                                                    : fail(ErrorCode::Internal, program + " failed."));
}

} // namespace

bool enterOwnMounts()
{
    return ::unshare(CLONE_NEWNS) == 0 && ::mount(nullptr, "/", nullptr, MS_REC | MS_PRIVATE, nullptr) == 0;
}

SmallDisk::SmallDisk(const QString& kind)
{
    QDir().mkpath(mountPoint());
    if (kind == "tmpfs") {
        mustRun("mount", {"-t", "tmpfs", "-o", "size=96m", "none", mountPoint()});
    } else {
        mustRun("/sbin/mke2fs", {"-q", "-t", kind, "-m", "0", "-b", "4096", elsewhere("image"), "96m"});
        mustRun("mount", {"-o", "loop", elsewhere("image"), mountPoint()});
    }
    qputenv("TMPDIR", QFile::encodeName(mountPoint()));
}

SmallDisk::~SmallDisk()
{
    qputenv("TMPDIR", m_usualTemporary);
    ::umount2(qPrintable(mountPoint()), MNT_DETACH);
}

qint64 SmallDisk::freeBytes() const
{
    struct statvfs disk = {};
    ::statvfs(qPrintable(mountPoint()), &disk);
    return static_cast<qint64>(disk.f_bavail) * static_cast<qint64>(disk.f_frsize);
}

void SmallDisk::fill() const
{
    // ext4 sets blocks aside for a write that it has yet to place, and gives some back afterwards.
    for (int round = 0; round < 3; ++round)
        mustRun("sh",
                {"-c", R"(dd if=/dev/zero of="$0" bs=4k oflag=append conv=notrunc 2>/dev/null; sync -f "$0")",
                 mountPoint() + "/filler"});
}

void SmallDisk::makeRoom() const
{
    QFile::remove(mountPoint() + "/filler");
    mustRun("sync", {"-f", mountPoint()});
}

Share::Share()
{
    QDir().mkpath(path());
    QDir().mkpath(behind());
    m_server.start(kServer, {"-f", "-o", "attr_timeout=0,entry_timeout=0", behind(), path()});
    QTRY_VERIFY(QStorageInfo(path()).rootPath() == path());
}

Share::~Share()
{
    m_server.kill();
    m_server.waitForFinished();
    ::umount2(qPrintable(path()), MNT_DETACH);
}

void Share::setAnswering(bool isAnswering) const
{
    ::kill(static_cast<pid_t>(m_server.processId()), isAnswering ? SIGCONT : SIGSTOP);
}

} // namespace countersign::test
