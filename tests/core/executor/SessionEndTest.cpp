#include "operations/Pauses.h"
#include "operations/RemoteSession.h"
#include "sandbox/Gvisor.h"
#include "support/Installation.h"

namespace countersign::test {

/// What becomes of the files in outputs/, however a task ends.
class SessionEndTest : public QObject {
    Q_OBJECT

    static PolicyParts anyFile(const QString& execution = {})
    {
        return {.execution = execution, .more = "[artifacts.any]\nfile = '*'"};
    }

    /// Each file's state and findings, by name.
    static QMap<QString, QString> filesOf(const Installation& site, const QString& task)
    {
        Caller analyst = site.as("analyst-1");
        QMap<QString, QString> files;
        for (const QJsonObject& file :
             objectsOf(encodeObject(must(awaitTask(analyst, task))).value("artifacts")))
            files[file["name"].toString()] = (file["state"].toString() + ' ' + codesOf(file)).trimmed();
        return files;
    }

    /// Returns while the code still runs, once it has printed something.
    static void runUntilItPrints(const RemoteSession& task, const QByteArray& code)
    {
        QCOMPARE(codeOf(task.run({code}, 1min,
                                 [](const JobNews& news) {
                                     return news.standardOutput.isEmpty() ? Result<>()
                                                                          : fail(ErrorCode::Conflict, {});
                                 })),
                 "conflict");
    }

private slots:
    void onlyAFileThatWasStillBeingWrittenIsIncomplete_data()
    {
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("isolation");
        for (const char* ending : {"close", "stop task", "pause", "stop executor", "removal", "expiry"})
            QTest::newRow(ending) << ending << "namespaces";
        QTest::newRow("pause, under gVisor") << "pause" << "gvisor";
    }

    void onlyAFileThatWasStillBeingWrittenIsIncomplete()
    {
        NEEDS_PROGRAM(kRunscPath, "runsc");
        QFETCH(QString, ending);
        QFETCH(QString, isolation);
        const Installation site(anyFile("isolation = '" + isolation + "'"));
        Caller agent = site.as("agent");
        const RemoteSession task = must(
            RemoteSession::open(agent, {{"plain"}, "code", {.expires = ending == "expiry" ? 8s : 1h}}));
        must(task.write("outputs/whole.txt", "Whole"));
        must(agent.call(
            "session.file",
            {{"task", task.id()}, {"action", "write"}, {"path", "outputs/arriving.txt"}, {"size", 99}},
            "The first piece"));
        runUntilItPrints(task, R"(
import ctypes, mmap, time
with open('outputs/closed.txt', 'w') as f: f.write('Closed')
kept = open('outputs/open.txt', 'w'); kept.write('Open'); kept.flush()
with open('outputs/mapped.txt', 'w+b') as f:
    f.write(b'Mapped'); f.flush()
    ctypes.CDLL(None).mmap(None, 6, mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_SHARED, f.fileno(), 0)
print('Ready', flush=True); time.sleep(600))");

        Caller owner = site.as("owner");
        QCOMPARE(must(previewHalt(owner, Halt::Pause)).sessions, 1);
        QCOMPARE(must(previewHalt(owner, Halt::Pause, {"other"})).sessions, 0);
        if (ending == "close") {
            must(task.close());
        } else if (ending == "stop task") {
            must(owner.call("task.cancel", {{"id", task.id()}}));
        } else if (ending == "pause") {
            must(pauseWork(owner, {}, {}));
            QCOMPARE(filesOf(site, task.id()).value("whole.txt"), "quarantined task.paused");
            must(resumeWork(owner, {}));
        } else if (ending == "stop executor") {
            must(stopExecutor(site.home()));
        } else if (ending == "removal") {
            must(submitChange(owner, "acme", RemoveAgent{"agent"}));
        }
        const QString incomplete
            = QString("quarantined output.incomplete") + (ending == "pause" ? " task.paused" : "");
        const QMap<QString, QString> files = filesOf(site, task.id());
        QCOMPARE(files["whole.txt"], "candidate");
        QCOMPARE(files["closed.txt"], "candidate output.interrupted");
        for (const char* name : {"open.txt", "mapped.txt", "arriving.txt"})
            QCOMPARE(files[name], incomplete);
    }

    void aFileThatALimitCutShortIsIncompleteThoughItWasClosed()
    {
        const Installation site(anyFile("disk = '1MiB'"));
        Caller agent = site.as("agent");
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        must(task.write("outputs/a-whole.txt", "Whole"));
        std::ignore = task.run({"with open('outputs/cut.txt', 'w') as f: f.write('word ' * 2**20)"});
        must(task.close());
        const QMap<QString, QString> files = filesOf(site, task.id());
        QCOMPARE(files["a-whole.txt"], "candidate");
        QCOMPARE(files["cut.txt"], "quarantined output.incomplete");
    }

    void aFileOfACallThatDidNotFinishIsNeverPassedOffAsWhole()
    {
        const Installation site(anyFile("timeout = '3s'"));
        Caller agent = site.as("agent");
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        std::ignore = task.run({R"(
import time
with open('outputs/cut.txt', 'w') as a, open('outputs/sent.txt', 'w') as b, open('outputs/redone.txt', 'w'):
    a.write('Half'); b.write('Half'); time.sleep(600))"});
        std::ignore = task.run({"with open('outputs/raised.txt', 'w') as f: f.write('Half'); 1 / 0"});
        must(task.run({"with open('outputs/redone.txt', 'w') as f: f.write('Whole')"}));
        must(task.submit("outputs/sent.txt"));
        must(task.close());
        const QMap<QString, QString> files = filesOf(site, task.id());
        QCOMPARE(files["cut.txt"], "quarantined output.incomplete");
        QCOMPARE(files["sent.txt"], "quarantined output.incomplete");
        QCOMPARE(files["raised.txt"], "candidate output.interrupted");
        QCOMPARE(files["redone.txt"], "candidate");
    }

    void aFileIsNotHandedInWhileItIsBeingWritten_data()
    {
        QTest::addColumn<QByteArray>("begin");
        QTest::addColumn<QByteArray>("finish");
        QTest::newRow("open in the interpreter")
            << QByteArray("f = open(path, 'w'); f.write('Half'); f.flush()") << QByteArray("f.close()");
        QTest::newRow("open in a command that was left running")
            << QByteArray("import subprocess\nwith open(path, 'w') as f: "
                          "p = subprocess.Popen(['cat'], stdin=subprocess.PIPE, stdout=f)")
            << QByteArray("p.communicate(b'Whole')");
        QTest::newRow("longer than one piece")
            << QByteArray("f = open(path, 'w'); f.write('word\\n' * 500_000); f.flush()")
            << QByteArray("f.close()");
    }

    void aFileIsNotHandedInWhileItIsBeingWritten()
    {
        QFETCH(QByteArray, begin);
        QFETCH(QByteArray, finish);
        const Installation site(anyFile());
        Caller agent = site.as("agent");
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        QCOMPARE(must(task.run({"path = 'outputs/a.txt'\n" + begin})).exitCode, 0);
        const auto early = task.submit("outputs/a.txt");
        QVERIFY(!early);
        VERIFY_CONTAINS(early.error().message, "still being written");
        QCOMPARE(must(task.run({finish})).exitCode, 0);
        must(task.submit("outputs/a.txt"));
        must(task.close());
        QCOMPARE(filesOf(site, task.id()).value("a.txt"), "candidate");
    }

    void aStoppedScriptsFilesAreKeptAsIncomplete()
    {
        const Installation site(anyFile());
        const QString task = must(
            site.start("import time, urllib.request\nopen('outputs/a.txt', 'w').write('Closed')\n"
                       "try: urllib.request.urlopen('http://refused.invalid/')\nfinally: time.sleep(600)"));
        Caller owner = site.as("owner");
        must(owner.callUntil("step.list", {{"task", task}},
                             [](const QJsonObject& page) { return !page["items"].toArray().isEmpty(); }));
        must(owner.call("task.cancel", {{"id", task}}));
        QCOMPARE(filesOf(site, task).value("a.txt"), "quarantined output.incomplete");
    }

    void aFileThatIsSubmittedTwiceIsOneArtifact()
    {
        const Installation site;
        Caller agent = site.as("agent");
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        must(task.write("outputs/report.csv", kReport));
        const QString first = must(task.submit("outputs/report.csv"));
        QCOMPARE(must(task.submit("outputs/report.csv")), first);
        must(task.write("outputs/report.csv", "item,value\nnut,2\n"));
        QVERIFY(must(task.submit("outputs/report.csv")) != first);
    }
};

const bool kSessionEndSuite = registerSuite<SessionEndTest>();

} // namespace countersign::test

#include "SessionEndTest.moc"
