#include "operations/RemoteSession.h"
#include "sandbox/Libraries.h"
#include "support/Installation.h"

#include <QRegularExpression>

namespace countersign::test {

/// What code that was written for a notebook expects of its surroundings.
class NotebookTest : public QObject {
    Q_OBJECT

    const Installation* m_site = nullptr;

private slots:
    void initTestCase()
    {
        m_site = new Installation({.execution = "shares = 'files'", .more = "[inputs.data]"});
    }
    void cleanupTestCase() { delete m_site; }

    void itWorks_data()
    {
        QTest::addColumn<QStringList>("calls");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QStringList& calls, const QString& expected) {
            QTest::newRow(name) << calls << expected;
        };
        row("a user", {"import getpass, os, pwd; getpass.getuser(), pwd.getpwuid(os.getuid()).pw_dir"},
            "('cell', '/tmp')");
        row("localhost",
            {"import socket; socket.gethostbyname('localhost'), socket.gethostbyname(socket.gethostname())"},
            "('127.0.0.1', '127.0.0.1')");
        row("nice",
            {"import os, subprocess; os.nice(1); subprocess.run(['nice', '-n', '2', 'true'], check=True); 1"},
            "1");
        row("no less nice", {"import os\ntry: os.nice(-1)\nexcept PermissionError: print('refused')"},
            "refused");
        row("shared memory",
            {"from multiprocessing.shared_memory import SharedMemory as S\nm = S(create=True, size=10**8); "
             "m.buf[:] = bytes(10**8); m.close(); m.unlink(); 1"},
            "1");
        row("spawn",
            {"step = 3\ndef add(n): return n + step",
             "import multiprocessing\nwith multiprocessing.get_context('spawn').Pool(2) as pool: "
             "print(pool.map(add, [1, 2]))"},
            "[4, 5]");
        row("await after asyncio.run",
            {"import asyncio; asyncio.run(asyncio.sleep(0))", "await asyncio.sleep(0, 7)"}, "7");
        row("other scripts in a chart",
            {"import warnings, matplotlib.pyplot as plt\nwarnings.simplefilter('error'); plt.title('売上 "
             "매출 ยอดขาย Продажи'); plt.savefig('a.png'); plt.close()"},
            "");
        row("LibreOffice",
            {"import docx, subprocess; d = docx.Document(); d.add_paragraph('Spend rose'); d.save('a.docx')\n"
             "subprocess.run('soffice --headless --convert-to pdf a.docx >/dev/null 2>&1 && pdftotext "
             "a.pdf', shell=True, check=True); open('a.txt').read().strip()"},
            "'Spend rose'");
        row("every library that agents are told of",
            {"import " + cellLibraries().filter(QRegularExpression(R"(\A\w+\z)")).join(", ")
             + "; sklearn.__name__, seaborn.__name__"},
            "('sklearn', 'seaborn')");
    }

    void itWorks()
    {
        QFETCH(const QStringList, calls);
        QFETCH(const QString, expected);
        Caller agent = m_site->as("agent");
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        JobNews news;
        for (const QString& code : calls)
            news = must(session.run({code.toUtf8()}));
        QCOMPARE(QString::fromUtf8(news.standardOutput + news.standardError).trimmed() + news.value,
                 expected);
        must(session.close());
    }

    void longOutputKeepsItsEnd()
    {
        Caller agent = m_site->as("agent");
        const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
        const JobNews news
            = must(session.run({"for n in range(3000): print(n, 'x' * 1000)\nprint('the total')"},
                               RemoteSession::kUntilItEnds, [](const JobNews&) { return Result<>(); }));
        QVERIFY(news.isCut && news.standardOutput.size() <= kMiB
                && news.standardOutput.contains("bytes are left out here"));
        QVERIFY(news.standardOutput.startsWith("0 xx") && news.standardOutput.endsWith("x\nthe total\n"));
    }

    void inputsInAWaitingCellCannotBeChanged()
    {
        Caller agent = m_site->as("agent");
        for (const QByteArray content : {"first", "second", "third"}) {
            must(uploadInput(agent, {"plain"}, "data", m_site->write("data.txt", content)));
            const RemoteSession session = must(RemoteSession::open(agent, {{"plain"}}));
            QCOMPARE(must(session.run({"ls inputs; cat inputs/data.txt", Language::Shell})).standardOutput,
                     "data.txt\nparams.json\n" + content);
            const JobNews news = must(session.run(
                {"chmod u+w inputs inputs/*; echo x >> inputs/data.txt; touch inputs/new", Language::Shell}));
            QCOMPARE(news.standardError.count("Read-only file system"), 4);
        }
    }
};

const bool kNotebookSuite = registerSuite<NotebookTest>();

} // namespace countersign::test

#include "NotebookTest.moc"
