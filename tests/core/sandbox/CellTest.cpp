#include "base/Ids.h"
#include "sandbox/BackEnds.h"
#include "sandbox/Cgroup.h"
#include "sandbox/Cluster.h"
#include "sandbox/Gvisor.h"
#include "sandbox/WarmCells.h"
#include "support/StandInCluster.h"
#include "support/Suite.h"

#include <QDir>
#include <QProcess>
#include <QTcpServer>
#include <QTemporaryDir>
#include <QTemporaryFile>

#include <future>

namespace countersign::test {

/// The same walls, around every kind of code cell. tests/backends/run.sh gives it a home with an image, and
/// names the kinds that take too long to set up here.
class CellTest : public QObject {
    Q_OBJECT

    static constexpr CellLimits kRoomy{.time = 5min, .memory = 256 * kMiB, .disk = 8 * kMiB, .processes = 8};
    QMap<QString, QByteArray> m_outputs;
    std::unique_ptr<WarmCells> m_warmCells = std::make_unique<WarmCells>();
    QString m_way;

    QTemporaryDir m_folder;
    CellSite m_site;

    bool isGvisor() const { return m_way.contains("gVisor"); }

    CellSite siteOfWay() const
    {
        const Isolation isolation = isGvisor()                    ? Isolation::Gvisor
                                    : m_way.startsWith("machine") ? Isolation::MicrovmEmulated
                                                                  : Isolation::Namespaces;
        const Home home(qEnvironmentVariable("COUNTERSIGN_TEST_HOME", m_folder.path()));
        if (m_way.startsWith("stand-in"))
            StandInCluster(home, "spares = 0");
        if (m_way.contains("Pod"))
            return must(siteFor(
                home, std::make_shared<Cluster>(orEmpty(must(ClusterSettings::of(home))), newId("test")),
                isolation, {}));
        return must(siteFor(home, {}, isolation,
                            m_way.startsWith("machine") || m_way.startsWith("image") ? "usual" : ""));
    }

    /// As one job, after which the session is closed.
    CodeOutcome runInSession(const CodeRun& run, const OutputOpener& open, const std::stop_token& stop)
    {
        const CellSpec spec{.inputs = run.inputs, .limits = run.limits, .site = run.site};
        const CodeCell code
            = must(m_way == "warm session" ? m_warmCells->take(spec, stop) : CodeCell::start(spec, stop));
        CellRpc rpc({});
        CodeOutcome said;
        rpc.order(
            {{{"action", "run"}, {"language", "python"}, {"fresh", false}}, run.script},
            [&](const Result<Frame>& reply) {
                said.exitCode = static_cast<int>(must(reply).number("code"));
                CodeCell::close(rpc, run.limits);
            },
            [&](const Frame& note) {
                (note.text("kind") == "stdout" ? said.standardOutput : said.standardError) += note.body;
            });
        const CodeOutcome ending = code.follow(rpc, run.limits, open);
        said.error = ending.error;
        said.standardError += ending.standardError;
        return said;
    }

    CodeOutcome run(const QString& code, const CellLimits& limits = kRoomy, const std::stop_token& stop = {})
    {
        m_outputs.clear();
        const File input = must(File::inMemory("given"));
        const auto open = [this](const QString& name) -> ChunkSink {
            return [&content = m_outputs[name]](QByteArrayView bytes) -> Result<> {
                content.append(bytes);
                return {};
            };
        };
        const QString prelude = "import ctypes, os, socket, subprocess, sys, threading, time\n";
        const CodeRun run{"task.py", (prelude + code).toUtf8(), {{"data.txt", &input}}, limits, {}, m_site};
        return m_way.endsWith("session") ? runInSession(run, open, stop) : must(runCode(run, open, stop));
    }

    QString printed(const QString& code)
    {
        const CodeOutcome outcome = run(code);
        return QString::fromUtf8(outcome.standardOutput + outcome.standardError).trimmed();
    }

    /// The host's view of each process that descends from this one and is in another PID namespace.
    static QStringList processesInCells(const QString& parent = "/proc/self")
    {
        QStringList found;
        for (const QFileInfo& thread :
             QDir(parent + "/task").entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot)) {
            for (const QString& pid :
                 contentOf(thread.filePath() + "/children").split(' ', Qt::SkipEmptyParts)) {
                if (contentOf("/proc/" + pid + "/status").contains(QRegularExpression(R"(NSpid:\t\d+\t)")))
                    found << "/proc/" + pid;
                found += processesInCells("/proc/" + pid);
            }
        }
        return found;
    }

    static QString contentOf(const QString& path)
    {
        QFile file(path);
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    }

private slots:
    void initTestCase_data()
    {
        QTest::addColumn<QString>("kind");
        const QString usual
            = "script,cold session,warm session,gVisor script,gVisor session,stand-in Pod script";
        for (const QString& kind : qEnvironmentVariable("COUNTERSIGN_TEST_CELLS", usual).split(','))
            QTest::newRow(qPrintable(kind)) << kind;
    }

    void init()
    {
        QFETCH_GLOBAL(QString, kind);
        m_way = kind;
        if (isGvisor()) {
            NEEDS_PROGRAM(kRunscPath, "runsc");
        }
        m_site = siteOfWay();
    }

    void isTheKindThatWasAskedFor()
    {
        QCOMPARE(printed("print('pandas' in sys.modules, os.uname().release == '4.4.0')"),
                 m_way == "warm session" ? "True False"
                 : isGvisor()            ? "False True"
                                         : "False False");
        QCOMPARE(printed("print(os.uname().release)") == QSysInfo::kernelVersion(),
                 !isGvisor() && !m_site.isMachine());
        if (!m_way.startsWith("stand-in"))
            QCOMPARE(printed("print(os.path.exists('/usr/bin/cmake'))"), m_site.image ? "False" : "True");
    }

    void hasNoTerminalThoughItsStarterHas()
    {
        if (QFile("/dev/tty").open(QIODevice::ReadOnly)) {
            QCOMPARE(printed("try: open('/dev/tty')\nexcept OSError: print('none')"), "none");
            return;
        }
        const QString again
            = QString("'%1' CellTest '%2:%3'")
                  .arg(QCoreApplication::applicationFilePath(), QTest::currentTestFunction(), m_way);
        QProcess terminal;
        terminal.start("script", {"--quiet", "--return", "--command", again, "/dev/null"});
        QVERIFY(terminal.waitForFinished(-1));
        QVERIFY2(terminal.exitCode() == 0, terminal.readAll());
    }

    void aSignalToItsOwnGroupGoesNoFurther()
    {
        QCOMPARE(printed("import signal, time; signal.signal(15, signal.SIG_IGN); os.kill(0, 15); "
                         "time.sleep(0.2); print('on')"),
                 "on");
    }

    void sharesNothingWithTheCellBefore()
    {
        const QString draw = "import random, numpy; print(random.random(), numpy.random.rand())";
        const QStringList first
            = printed("left = 1; open('/tmp/left', 'w'); open('/dev/shm/left', 'w')\n" + draw).split(' ');
        const QStringList second = printed(draw).split(' ');
        QCOMPARE(second.size(), 2);
        QVERIFY(first.value(0) != second[0] && first.value(1) != second[1]);
        QCOMPARE(printed("print('left' in globals(), os.listdir('/tmp'), os.listdir('/dev/shm'))"),
                 "False [] []");
    }

    void runsCodeAndCollectsWhatItLeaves()
    {
        const CodeOutcome outcome
            = run("print('out'); print('err', file=sys.stderr); os.mkdir('outputs/sub')\n"
                  "open('outputs/a.csv', 'w').write(open('inputs/data.txt').read())\n"
                  "open('outputs/sub/b', 'wb').write(bytes(range(256)) * 9000); sys.exit(7)");
        QCOMPARE(outcome.exitCode, 7);
        QCOMPARE(outcome.standardOutput, "out\n");
        QCOMPARE(outcome.standardError, "err\n");
        QCOMPARE(m_outputs.keys(), QStringList({"a.csv", "sub/b"}));
        QCOMPARE(m_outputs["a.csv"], "given");
        QCOMPARE(m_outputs["sub/b"].size(), 256 * 9000);
    }

    void ordinaryProgramsWork()
    {
        QCOMPARE(printed("import pandas; print(pandas.Series([1, 2]).sum())"), "3");
        QCOMPARE(printed("import multiprocessing as m; print(m.Pool(2).map(abs, [-1]))"), "[1]");
        QCOMPARE(must(runCode({"a.sh", "echo b a | tr ' ' '\\n' | sort | head -1", {}, kRoomy, {}, m_site},
                              {}, {}))
                     .standardOutput,
                 "a\n");
        QCOMPARE(codeOf(runCode({"a.exe", "", {}, kRoomy}, {}, {})), "input.invalid");
    }

    void processesCanShareMemory()
    {
        QCOMPARE(printed("import mmap\narea = mmap.mmap(-1, 5)\n"
                         "if os.fork() == 0: area.write(b'child'); os._exit(0)\n"
                         "os.wait(); print(area[:], open('/dev/zero', 'rb').read(1))"),
                 R"(b'child' b'\x00')");
        QCOMPARE(printed("from multiprocessing.shared_memory import SharedMemory\n"
                         "block = SharedMemory(create=True, size=64 << 20)\n"
                         "for at in range(0, block.size, 4096): block.buf[at] = 7\n"
                         "again = SharedMemory(block.name); print(again.buf[4096]); block.unlink()"),
                 "7");
    }

    void noSharedMemoryIsMadeWhereItCannotBeCounted()
    {
        // The C library's own function, and not the one that is loaded over it.
        QCOMPARE(printed("import mmap as m\nc = ctypes.CDLL('libc.so.6'); c.mmap.restype = ctypes.c_long\n"
                         "def maps(flags, file): return c.mmap(None, 4096, 3, flags, file, None) != -1\n"
                         "print(maps(m.MAP_PRIVATE | m.MAP_ANON, -1), maps(m.MAP_SHARED | m.MAP_ANON, -1),\n"
                         "      maps(m.MAP_SHARED, os.open('/dev/zero', os.O_RDWR)))"),
                 isGvisor() ? "True True True" : "True False False"); // All of gVisor's is counted.
    }

    void aSpareIsNotGivenToASessionWithAnotherMemoryLimit()
    {
        if (m_way != "warm session")
            return; // No other kind is made ahead.
        const auto dropSpares = qScopeGuard([this] { m_warmCells = std::make_unique<WarmCells>(); });
        m_warmCells->prepare({.limits = {1min, 32 * kMiB, kRoomy.disk, kRoomy.processes}});
        const CodeRun roomy{"task.py", "open('/dev/shm/a', 'wb').write(bytes(80 << 20))", {}, kRoomy};
        for (int round = 0; round < 3; ++round)
            QVERIFY(runInSession(roomy, {}, {}).succeeded());
    }

    void seesNothingOfTheHost()
    {
        QTemporaryFile secret;
        QVERIFY(secret.open());
        qputenv("HOST_ONLY", "present");
        QCOMPARE(
            printed(
                QString(
                    "print([p for p in ['%1', '/home', '/root', '/etc/shadow', '/run', '/sys/kernel/notes', "
                    "'/var/log', '/var/tmp', '/var/lib/dpkg'] if os.path.exists(p)])")
                    .arg(secret.fileName())),
            "[]");
        QCOMPARE(printed("print([line.split(':')[0] for line in open('/etc/passwd')])"), "['cell']");
        QCOMPARE(printed("print('HOST_ONLY' in str(os.environ), os.getuid())"), "False 1000");
        if (m_site.cluster) { // It has its Pod's list of processes, and can look into only its supervisor and
                              // itself.
            QCOMPARE(printed("import glob; print(len([p for p in glob.glob('/proc/[0-9]*/root') if "
                             "os.path.exists(p)]))"),
                     "2");
        } else {
            QCOMPARE(printed("print('HOST_ONLY' in open('/proc/1/environ').read(), "
                             "{int(p) for p in os.listdir('/proc') if p.isdigit()} - {os.getpid()})"),
                     "False {1}");
        }
        QCOMPARE(printed("import platform; print(platform.node(), socket.gethostname(), time.tzname[0])"),
                 "cell cell UTC");
        // The last is the listing's own. A kernel has one more, to its supervisor.
        QCOMPARE(printed("print(*sorted(os.listdir('/proc/self/fd')))"),
                 m_way.endsWith("session") ? "0 1 2 3 4" : "0 1 2 3");
    }

    void writesOnlyToItsScratchSpace()
    {
        QCOMPARE(
            printed("def writes(path):\n try: os.chmod(os.path.dirname(path), 0o755)\n except OSError: pass\n"
                    " try: return open(path, 'w')\n except OSError: pass\n"
                    "print([p for p in ['/new', '/usr/new', '/cell/new', '/cell/supervisor.py', "
                    "'inputs/new', 'inputs/data.txt', "
                    "'outputs/new', '/tmp/new'] if writes(p)])"),
            "['outputs/new', '/tmp/new']");
        if (!isGvisor()) // Its /dev is a part of its own memory, which is counted.
            QCOMPARE(printed("print(os.access('/dev', os.W_OK))"), "False");
    }

    void reachesNoServerOnTheHost()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        VERIFY_CONTAINS(
            printed(QString("socket.create_connection(('127.0.0.1', %1), 2)").arg(server.serverPort())),
            "ConnectionRefusedError");
        QVERIFY(!server.waitForNewConnection(0));
        QCOMPARE(
            printed(
                "print([line.split(':')[0].strip() for line in open('/proc/self/net/dev') if ':' in line])"),
            "['lo']");
    }

    void isRefusedRiskyCalls()
    {
        QCOMPARE(printed("c = ctypes.CDLL(None)\n"
                         "print(c.getpid() > 0, c.unshare(0x10000000), c.ptrace(0, 0, 0, 0), "
                         "c.memfd_create(b'x', 0), c.prctl(1, 0),\n"
                         "      c.shmget(0, 4096, 0o1600), c.socket(socket.AF_NETLINK, socket.SOCK_RAW, 0))"),
                 "True -1 -1 -1 -1 -1 -1");
        const QString status = printed("print(open('/proc/self/status').read())");
        for (const char* line : {"CapEff:\t0000000000000000", "CapPrm:\t0000000000000000",
                                 "CapBnd:\t0000000000000000", "Seccomp:\t2"})
            VERIFY_CONTAINS(status, line);
        if (!isGvisor()) // It does not say.
            VERIFY_CONTAINS(status, "NoNewPrivs:\t1");
        QCOMPARE(printed("import resource as r; print(*[r.getrlimit(n)[1] for n in (r.RLIMIT_NPROC, "
                         "r.RLIMIT_NOFILE, r.RLIMIT_CORE)])"),
                 "264 1024 0");
    }

    void isNotRootOnTheHostAndLeavesNothingRunning()
    {
        if (m_site.isRemote())
            return; // Their processes cannot be seen from here. BackEndsTest looks for what they leave.
        m_warmCells = std::make_unique<WarmCells>(); // Without the spares of earlier tests.
        std::stop_source stop;
        auto outcome = std::async(std::launch::async, [&] {
            return run("subprocess.run(['sh', '-c', 'touch started; sleep 60'], start_new_session=True)",
                       kRoomy, stop.get_token());
        });
        const auto hasStarted = [&](const QString& process) {
            return QFile::exists(process + "/root" + (isGvisor() ? kGuestRoot : "") + kWorkPath + "/started");
        };
        QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(processesInCells(), hasStarted), 30'000);
        QStringList processes = processesInCells();
        QString statuses;
        for (const QString& process : processes)
            statuses += contentOf(process + "/status");
        if (m_way == "warm session") // The spares stay.
            processes.removeIf(std::not_fn(hasStarted));
        stop.request_stop();
        QCOMPARE(nameOf(outcome.get().error.value_or(Error()).code), "cancelled");
        QVERIFY2(statuses.count("\nUid:") >= 3 && !statuses.contains("\nUid:\t0"), qPrintable(statuses));
        QTRY_VERIFY(std::ranges::none_of(processes, [](const QString& process) {
            return contentOf(process + "/status").contains("VmRSS");
        }));
    }

    void eachLimitIsNamed_data()
    {
        QTest::addColumn<QString>("code");
        QTest::addColumn<QString>("ended");
        const QString hold = "x = b'x' * (%1 << 20); time.sleep(%2)";
        const QString spawn = "[p.wait() for p in [subprocess.Popen(['sleep', '%2']) for _ in range(%1)]]";
        QTest::newRow("memory within") << hold.arg(200).arg(0.2) << "ok";
        QTest::newRow("memory over") << hold.arg(300).arg(50) << "limit.memory";
        QTest::newRow("memory shared by forks")
            << "x = b'x' * (150 << 20); os.fork(); os.fork(); time.sleep(0.3)" << "ok";
        QTest::newRow("memory spread over forks")
            << "os.fork(); os.fork(); " + hold.arg(100).arg(50) << "limit.memory";
        QTest::newRow("memory behind an ended first thread")
            << "def grow():\n time.sleep(0.2); " + hold.arg(300).arg(50)
                   + "\nthreading.Thread(target=grow).start(); ctypes.CDLL(None).pthread_exit(0)"
            << "limit.memory";
        const QString shared
            = "import mmap\ndef filled(mebibytes, file=-1):\n"
              " area = mmap.mmap(file, mebibytes << 20)\n"
              " for at in range(0, len(area), 1 << 20):\n"
              "  area.write(b'x' * (1 << 20)); area.madvise(mmap.MADV_DONTNEED, at, 1 << 20)\n"
              " return area\n";
        QTest::newRow("shared pages within")
            << shared + "x = filled(180); x.find(b'y', 0); os.fork(); x.find(b'y', 0); time.sleep(0.3)"
            << "ok";
        QTest::newRow("shared pages given back") << shared + "for _ in range(6): filled(80).close()" << "ok";
        QTest::newRow("shared pages reserved")
            << shared + "x = mmap.mmap(-1, 4 << 30); time.sleep(0.3)" << "ok";
        QTest::newRow("shared pages over") << shared + "x = filled(300); time.sleep(50)" << "limit.memory";
        QTest::newRow("shared pages of the zero device")
            << shared + "x = filled(300, os.open('/dev/zero', os.O_RDWR)); time.sleep(50)" << "limit.memory";
        QTest::newRow("shared pages unmapped")
            << shared
                   + "kept = []\nfor _ in range(75):\n kept.append(filled(4))\n"
                     " start = ctypes.addressof(ctypes.c_char.from_buffer(kept[-1]))\n"
                     " ctypes.CDLL(None).munmap(ctypes.c_void_p(start), 3 << 20)\ntime.sleep(50)"
            << "limit.memory";
        QTest::newRow("shared files closed")
            << "for n in range(300): open(f'/dev/shm/{n}', 'wb').write(b'x' * (1 << 20))\ntime.sleep(50)"
            << "limit.memory";
        QTest::newRow("shared and private together")
            << shared + "y = filled(150); " + hold.arg(150).arg(50) << "limit.memory";
        if (Cgroup::isDelegated()) { // As under tests/cgroup/run.sh.
            QTest::newRow("buffers of sockets")
                << "os.fork(); os.fork(); pairs = [socket.socketpair() for _ in range(400)]\n"
                   "for end in [end for pair in pairs for end in pair]: "
                   "end.send(bytes(150_000))\ntime.sleep(50)"
                << "limit.memory";
            QTest::newRow("memory for a moment") << "len(b'x' * (1 << 30)); os._exit(0)" << "limit.memory";
        }
        QTest::newRow("processes within") << spawn.arg(7).arg(0.3) << "ok";
        QTest::newRow("processes over") << spawn.arg("8 + slack").arg(50) << "limit.processes";
        QTest::newRow("disk within") << "open('/tmp/a', 'wb').write(bytes(8 << 20))" << "ok";
        QTest::newRow("disk over") << "open('/tmp/a', 'wb').write(bytes(9 << 20))" << "limit.disk";
        QTest::newRow("sparse output") << "open('outputs/a', 'wb').truncate(1 << 40)" << "limit.disk";
        QTest::newRow("printing within") << "sys.stdout.write('x' * (1 << 20))" << "ok";
        QTest::newRow("files within") << "[open(f'outputs/{n}', 'w') for n in range(100)]" << "ok";
        QTest::newRow("files over") << "[open(f'outputs/{n}', 'w') for n in range(101)]" << "limit.output";
    }

    void eachLimitIsNamed()
    {
        QFETCH(QString, code);
        // gVisor's processes are counted less exactly.
        const CodeOutcome outcome = run(QString("slack = %1\n").arg(isGvisor() ? 2 : 0) + code);
        QTEST(outcome.succeeded() ? "ok" : nameOf(outcome.error.value_or(Error()).code), "ended");
    }

    void printingTooMuchEndsAScriptButNotASession()
    {
        const CodeOutcome outcome = run("for _ in range(2000): print('x' * 1000)");
        QCOMPARE(outcome.succeeded() ? "ok" : nameOf(outcome.error.value_or(Error()).code),
                 m_way.endsWith("script") ? "limit.output" : "ok");
    }

    void whatWasWrittenBeforeTheTimeLimitIsStillCollected()
    {
        // Linux keeps signals from process 1. Under gVisor, code that stops its supervisor loses its own
        // files.
        const QString sabotage = isGvisor() ? "" : "os.kill(1, 19)\n";
        const CodeOutcome outcome
            = run("open('outputs/half.csv', 'w').write('a,b')\n" + sabotage + "while True: pass",
                  {m_site.isMachine() ? 30s : 3s, kGiB, kMiB, 1});
        QCOMPARE(nameOf(outcome.error.value_or(Error()).code), "limit.time");
        QCOMPARE(m_outputs["half.csv"], "a,b");
    }

    void linksAndPipesAreNotOutputs()
    {
        const CodeOutcome outcome
            = run("os.symlink('/usr/bin/env', 'outputs/link'); os.mkfifo('outputs/pipe')");
        VERIFY_CONTAINS(outcome.standardError, "not a regular file");
        QVERIFY(m_outputs.isEmpty());
    }

    void aCellThatCannotStartRunsNothing()
    {
        const auto cell = startCell({.command = {"/no/such/program"}, .limits = kRoomy, .site = m_site}, {});
        QCOMPARE(codeOf(cell), "cell.unavailable");
        VERIFY_CONTAINS(messageOf(cell), "No such file");
    }
};

const bool kCellSuite = registerSuite<CellTest>();

} // namespace countersign::test

#include "CellTest.moc"
