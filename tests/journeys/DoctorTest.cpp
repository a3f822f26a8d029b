#include "sandbox/BrowserProgram.h"
#include "sandbox/Cell.h"
#include "support/Installation.h"
#include "support/Ran.h"

namespace countersign::test {

/// What `countersign doctor` makes of machines that differ from this one.
class DoctorTest : public QObject {
    Q_OBJECT

    /// Runs the rest of its arguments with one system call refused, as a unit's restrictions would have it.
    static constexpr const char* kRefuser = R"(
import ctypes, errno, os, sys
seccomp = ctypes.CDLL('libseccomp.so.2')
seccomp.seccomp_init.restype = ctypes.c_void_p
ALLOW, ERRNO = 0x7fff0000, 0x00050000
rules = ctypes.c_void_p(seccomp.seccomp_init(ALLOW))
call = seccomp.seccomp_syscall_resolve_name(sys.argv[1].encode())
assert seccomp.seccomp_rule_add(rules, ERRNO | getattr(errno, sys.argv[2]), call, 0) == 0
assert seccomp.seccomp_load(rules) == 0
os.execv(sys.argv[3], sys.argv[3:]))";

    static QJsonObject diagnosisOf(const QString& part, const QStringList& launcher,
                                   const QString& browser = {})
    {
        const Sandpit pit;
        pit.leaveOutSystemSignatures();
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", pit.home().path());
        environment.insert("COUNTERSIGN_PASSPHRASE_FILE", pit.write("passphrase", "a test passphrase\n"));
        environment.insert("COUNTERSIGN_BROWSER", browser);
        const Ran ran = Ran::of(launcher + QStringList{siblingProgram("countersign"), "doctor", "--json"},
                                environment, "/");
        for (const QJsonObject& check : objectsOf(ran["checks"])) {
            if (check["name"] == part)
                return check;
        }
        throw std::runtime_error((ran.out + ran.err).toStdString());
    }

    static QFileInfo usualBrowser()
    {
        const BrowserProgram found = must(BrowserProgram::find());
        const QFileInfo inCell(found.pathInCell);
        return found.folderToLend.isEmpty() ? inCell : QFileInfo(QDir(found.folderToLend), inCell.fileName());
    }

private slots:
    void aRefusedCallIsBlamedOnWhatRefusesIt_data()
    {
        QTest::addColumn<QString>("error");
        QTest::addColumn<QString>("setting");
        QTest::newRow("openat2") << "ENOSYS" << "RestrictSUIDSGID";
        QTest::newRow("sethostname") << "EPERM" << "ProtectHostname";
        QTest::newRow("pivot_root") << "EPERM" << "SystemCallFilter";
    }

    void aRefusedCallIsBlamedOnWhatRefusesIt()
    {
        QFETCH(QString, error);
        QFETCH(QString, setting);
        const QString call = QTest::currentDataTag();
        const QJsonObject cell = diagnosisOf("code cell", {kPythonPath, "-c", kRefuser, call, error});
        if (call == "openat2" && cell["ok"].toBool())
            return; // Bubblewrap did without it before 0.12.
        VERIFY_CONTAINS(cell["remedy"].toString(), setting);
    }

    void aBrowserOutsideUsrIsLentToItsCell()
    {
        const QTemporaryDir elsewhere;
        const QString folder = elsewhere.filePath("a browser");
        QCOMPARE(QProcess::execute("cp", {"-rL", usualBrowser().path(), folder}), 0);
        QCOMPARE(QProcess::execute("chmod", {"-R", "a+rX", elsewhere.path()}),
                 0); // Root's cells are nobody's.
        QVERIFY(QFile::link(folder + '/' + usualBrowser().fileName(), elsewhere.filePath("link")));
        QCOMPARE(diagnosisOf("browser cell", {}, elsewhere.filePath("link")).value("problem"), "");
    }

    void noOtherBrowserStandsInForOneThatWasChosen_data()
    {
        QTest::addColumn<QString>("browser");
        QTest::newRow("missing") << "/nonexistent/chrome";
        QTest::newRow("among other files") << "/usr/bin/true";
        QTest::newRow("a folder") << usualBrowser().path();
        QTest::newRow("relative") << usualBrowser().filePath().mid(1);
    }

    void noOtherBrowserStandsInForOneThatWasChosen()
    {
        QFETCH(QString, browser);
        VERIFY_CONTAINS(diagnosisOf("browser cell", {}, browser).value("problem").toString(),
                        "COUNTERSIGN_BROWSER must be");
    }
};

const bool kDoctorSuite = registerSuite<DoctorTest>();

} // namespace countersign::test

#include "DoctorTest.moc"
