#include "base/Ids.h"
#include "sandbox/CodeCell.h"
#include "support/Suite.h"

#include <QTcpServer>
#include <QTemporaryFile>

#include <future>

namespace countersign::test {

class CellTest : public QObject {
    Q_OBJECT

    static constexpr CellLimits kRoomy{.time = 1min, .memory = 256 * kMiB, .disk = 8 * kMiB, .processes = 8};
    QMap<QString, QByteArray> m_outputs;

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
        return must(
            runCode({"task.py", (prelude + code).toUtf8(), {{"data.txt", &input}}, limits}, open, stop));
    }

    QString printed(const QString& code)
    {
        const CodeOutcome outcome = run(code);
        return QString::fromUtf8(outcome.standardOutput + outcome.standardError).trimmed();
    }

    /// The host's view of the process whose command line holds `marker`.
    static QString hostStatusOf(const QString& marker)
    {
        const auto read = [](const QString& path) {
            QFile file(path);
            return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
        };
        for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
            if (read("/proc/" + pid + "/cmdline").contains(marker))
                return read("/proc/" + pid + "/status");
        }
        return {};
    }

private slots:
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
        QCOMPARE(must(runCode({"a.sh", "echo b a | tr ' ' '\\n' | sort | head -1", {}, kRoomy}, {}, {}))
                     .standardOutput,
                 "a\n");
        QCOMPARE(codeOf(runCode({"a.exe", "", {}, kRoomy}, {}, {})), "input.invalid");
    }

    void seesNothingOfTheHost()
    {
        QTemporaryFile secret;
        QVERIFY(secret.open());
        qputenv("HOST_ONLY", "present");
        QCOMPARE(printed(QString("print([p for p in ['%1', '/home', '/root', '/etc/passwd', '/run', '/sys', "
                                 "'/var'] if os.path.exists(p)])")
                             .arg(secret.fileName())),
                 "[]");
        QCOMPARE(printed("print('HOST_ONLY' in str(os.environ) + open('/proc/1/environ').read())"), "False");
        QCOMPARE(printed("print({int(p) for p in os.listdir('/proc') if p.isdigit()} - {os.getpid()}, "
                         "sorted(os.listdir('/proc/self/fd')))"),
                 "{1} ['0', '1', '2', '3']");
    }

    void writesOnlyToItsScratchSpace()
    {
        QCOMPARE(printed("print([p for p in ['/', '/usr', '/dev', '/cell', 'inputs', 'inputs/data.txt', "
                         "'outputs', '/tmp'] if os.access(p, os.W_OK)])"),
                 "['outputs', '/tmp']");
    }

    void reachesNoServerOnTheHost()
    {
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        VERIFY_CONTAINS(
            printed(QString("socket.create_connection(('127.0.0.1', %1), 2)").arg(server.serverPort())),
            "ConnectionRefusedError");
        QVERIFY(!server.waitForNewConnection(0));
    }

    void isRefusedRiskyCalls()
    {
        QCOMPARE(printed("c = ctypes.CDLL(None)\n"
                         "print(c.getpid() > 0, c.unshare(0x10000000), c.ptrace(0, 0, 0, 0), "
                         "c.memfd_create(b'x', 0), c.prctl(1, 0),\n"
                         "      c.shmget(0, 4096, 0o1600), c.socket(socket.AF_NETLINK, socket.SOCK_RAW, 0))"),
                 "True -1 -1 -1 -1 -1 -1");
        VERIFY_CONTAINS(printed("print(open('/proc/self/status').read())"), "CapEff:\t0000000000000000");
    }

    void isNotRootOnTheHostAndLeavesNothingRunning()
    {
        const QString marker = newId("marker");
        std::stop_source stop;
        auto outcome = std::async(std::launch::async, [&] {
            return run(QString("subprocess.run([sys.executable, '-c', 'import time; time.sleep(60)', '%1'], "
                               "start_new_session=True)")
                           .arg(marker),
                       kRoomy, stop.get_token());
        });
        QTRY_VERIFY_WITH_TIMEOUT(!hostStatusOf(marker).isEmpty(), 30'000);
        const QString status = hostStatusOf(marker);
        stop.request_stop();
        QCOMPARE(nameOf(outcome.get().error.value_or(Error()).code), "cancelled");
        QVERIFY2(status.contains("\nUid:") && !status.contains("\nUid:\t0"), qPrintable(status));
        QTRY_COMPARE(hostStatusOf(marker), "");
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
        QTest::newRow("processes within") << spawn.arg(7).arg(0.3) << "ok";
        QTest::newRow("processes over") << spawn.arg(8).arg(50) << "limit.processes";
        QTest::newRow("disk within") << "open('/tmp/a', 'wb').write(bytes(8 << 20))" << "ok";
        QTest::newRow("disk over") << "open('/tmp/a', 'wb').write(bytes(9 << 20))" << "limit.disk";
        QTest::newRow("sparse output") << "open('outputs/a', 'wb').truncate(1 << 40)" << "limit.disk";
        QTest::newRow("printing within") << "sys.stdout.write('x' * (1 << 20))" << "ok";
        QTest::newRow("printing over") << "while True: print('x' * 1000)" << "limit.output";
        QTest::newRow("files within") << "[open(f'outputs/{n}', 'w') for n in range(100)]" << "ok";
        QTest::newRow("files over") << "[open(f'outputs/{n}', 'w') for n in range(101)]" << "limit.output";
    }

    void eachLimitIsNamed()
    {
        QFETCH(QString, code);
        const CodeOutcome outcome = run(code);
        QTEST(outcome.succeeded() ? "ok" : nameOf(outcome.error.value_or(Error()).code), "ended");
    }

    void whatWasWrittenBeforeTheTimeLimitIsStillCollected()
    {
        const CodeOutcome outcome
            = run("open('outputs/half.csv', 'w').write('a,b')\nos.kill(1, 19)\nwhile True: pass",
                  {3s, kGiB, kMiB, 1});
        QCOMPARE(nameOf(outcome.error.value_or(Error()).code), "limit.time");
        QCOMPARE(m_outputs["half.csv"], "a,b");
    }

    void linksAndPipesAreNotOutputs()
    {
        VERIFY_CONTAINS(printed("os.symlink('/usr/bin/env', 'outputs/link'); os.mkfifo('outputs/pipe')"),
                        "not a regular file");
        QVERIFY(m_outputs.isEmpty());
    }

    void aCellThatCannotStartRunsNothing()
    {
        const auto cell = startNamespaceCell({.command = {"/no/such/program"}, .limits = kRoomy}, {});
        QCOMPARE(codeOf(cell), "cell.unavailable");
        VERIFY_CONTAINS(messageOf(cell), "/no/such/program");
    }
};

const bool kCellSuite = registerSuite<CellTest>();

} // namespace countersign::test

#include "CellTest.moc"
