#include "sandbox/Converter.h"
#include "sandbox/InspectorCell.h"
#include "sandbox/Seccomp.h"
#include "support/Suite.h"

#include <QDir>

#include <linux/filter.h>
#include <linux/fs.h>
#include <linux/seccomp.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace countersign::test {

/// What reads untrusted files runs no code of a test's, so its walls are looked at from outside.
class ReaderCellsTest : public QObject {
    Q_OBJECT

    static QByteArray contentOf(const QString& path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

    /// Of the descendant that has this argument, and is not bubblewrap on its way to starting it.
    static QString processWith(const QByteArray& argument, const QString& parent = "/proc/self")
    {
        for (const QFileInfo& thread :
             QDir(parent + "/task").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            for (const QString& pid :
                 QString(contentOf(thread.filePath() + "/children")).split(' ', Qt::SkipEmptyParts)) {
                if (QString below = processWith(argument, "/proc/" + pid); !below.isEmpty())
                    return below;
                if (contentOf("/proc/" + pid + "/cmdline").split('\0').mid(0, 6).contains(argument))
                    return "/proc/" + pid;
            }
        }
        return {};
    }

    static void verifyWalls(const QByteArray& argument)
    {
        QTRY_VERIFY(!processWith(argument).isEmpty());
        const QString process = processWith(argument);
        for (const char* line : {"CapEff:\t0000000000000000", "NoNewPrivs:\t1", "Seccomp:\t2"})
            VERIFY_CONTAINS(contentOf(process + "/status"), line);
        QCOMPARE(contentOf(process + "/net/dev").count(':'), 1); // Its own loopback.
        QVERIFY(QFile::exists(process + "/root/usr"));
        for (const QString& path : QStringList{"/home", "/root", "/run", "/var/log", sourcePath({})})
            QVERIFY2(!QFile::exists(process + "/root" + path), qPrintable(path));
    }

private slots:
    void anInspectorHasNoNetworkAndNothingOfTheHosts()
    {
        const InspectorCell cell = must(InspectorCell::start({}));
        verifyWalls("/cell/inspector");
    }

    void norHasAConverter()
    {
        NEEDS_PROGRAM("/usr/bin/soffice", "libreoffice-calc");
        const Converter cell = must(Converter::start(Converter::Program::Office, {}));
        verifyWalls("/cell/converter.py");
    }

    void anInspectorCannotSetTheFlagsOfAFile()
    {
        const File file = must(File::inMemory("a,b\n"));
        const auto isFiltered = [&](Guest guest, unsigned long request) {
            const File filter = must(compileSeccompFilter(guest, Isolation::Namespaces));
            QByteArray code = must(filter.readAt(0, filter.size()));
            const sock_fprog program{static_cast<unsigned short>(code.size() / sizeof(sock_filter)),
                                     reinterpret_cast<sock_filter*>(code.data())};
            const pid_t child = ::fork();
            if (child == 0) {
                long value = 0;
                ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
                ::_exit(::ioctl(file.descriptor(), request, &value) != 0 && errno == ENOSYS ? 1 : 0);
            }
            int status = 0;
            TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
            return status != 0;
        };
        QVERIFY(isFiltered(Guest::Inspector, FS_IOC_SETFLAGS));
        QVERIFY(!isFiltered(Guest::Inspector, FIONREAD));
        QVERIFY(!isFiltered(Guest::Ordinary, FS_IOC_SETFLAGS));
    }
};

const bool kReaderCellsSuite = registerSuite<ReaderCellsTest>();

} // namespace countersign::test

#include "ReaderCellsTest.moc"
