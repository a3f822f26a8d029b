#include "executor/sessions/Sessions.h"
#include "operations/Pauses.h"
#include "operations/RemoteSession.h"
#include "sandbox/Gvisor.h"
#include "support/Website.h"

#include <QImage>
#include <QRandomGenerator>

namespace countersign::test {

class SessionTest : public QObject {
    Q_OBJECT

    /// An agent with one session open.
    struct Desk {
        explicit Desk(const PolicyParts& parts = {.execution = "shares = 'files'"}, OpenSession request = {})
            : site(parts)
            , agent(site.as("agent"))
            , task(open(std::move(request)))
        {
        }

        RemoteSession open(OpenSession request = {})
        {
            request.policy = "plain";
            return must(RemoteSession::open(agent, request));
        }

        JobNews run(const QByteArray& code, Language language = Language::Python) const
        {
            return must(task.run({code, language}));
        }

        /// The state, and then everything that came back.
        QString said(const QByteArray& code, Language language = Language::Python) const
        {
            const JobNews news = run(code, language);
            return (nameOf(news.state) + ' ' + QString::fromUtf8(news.standardOutput + news.standardError)
                    + news.value)
                .trimmed();
        }

        QJsonObject ended()
        {
            return must(agent.callUntil("task.get", {{"id", task.id()}},
                                        [](const QJsonObject& t) { return t["state"] != "running"; }));
        }

        Installation site;
        Caller agent;
        RemoteSession task;
    };

    static QString endOf(const JobNews& news) { return news.error ? nameOf(news.error->code) : "none"; }

private slots:
    void eachLanguageKeepsItsVariablesAndAllShareOneFolder_data()
    {
        QTest::addColumn<QString>("isolation");
        QTest::newRow("namespaces") << "namespaces";
        QTest::newRow("gVisor") << "gvisor";
    }

    void eachLanguageKeepsItsVariablesAndAllShareOneFolder()
    {
        NEEDS_PROGRAM(kRunscPath, "runsc");
        NEEDS_PROGRAM("/usr/bin/node", "nodejs");
        QFETCH(QString, isolation);
        const Desk desk({.execution = "shares = 'files'\nisolation = '" + isolation + "'"});
        QCOMPARE(desk.said("import os; x = 20; os.uname().release == '4.4.0'"),
                 isolation == "gvisor" ? "succeeded True" : "succeeded False");
        QCOMPARE(desk.said("X=é; twice() { echo $1$1; }; mkdir sub; cd sub", Language::Shell), "succeeded");
        QCOMPARE(
            desk.said("let x = await Promise.resolve(3); const fs = require('fs')", Language::Javascript),
            "succeeded");

        QCOMPARE(desk.said("print('a'); open('sub/py', 'w').write('from python'); x + 1"), "succeeded a\n21");
        QCOMPARE(desk.said("twice $X; cat py; echo sh >sh", Language::Shell), "succeeded éé\nfrom python");
        QCOMPARE(
            desk.said("console.log(x); ({ sh: fs.readFileSync('sub/sh', 'utf8') })", Language::Javascript),
            "succeeded 3\n{ sh: 'sh\\n' }");
        QCOMPARE(must(desk.task.read("sub/py", 0, 100)).body, "from python");

        QCOMPARE(must(desk.task.run({.code = "'x' in globals()", .isFresh = true})).value, "False");
        QCOMPARE(desk.said("x", Language::Javascript), "succeeded 3");
    }

    void aFailureIsAlwaysMarked_data()
    {
        QTest::addColumn<QString>("language");
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<QString>("why");
        const auto add = [](const char* language, const QByteArray& code, const char* why) {
            QTest::newRow(code.data()) << language << code << why;
        };
        add("python", "1 / 0", "ZeroDivisionError");
        add("python", "def (", "SyntaxError");
        add("python", "raise SystemExit(3)", "exit code 3");
        add("python", "import os; os._exit(4)", "variables are gone");
        add("python", "import os; os.abort()", "variables are gone");
        add("shell", "no-such-program", "command not found");
        add("shell", "if then", "syntax error");
        add("shell", "exit 5", "exit code 5");
        add("javascript", "null.x", "TypeError");
        add("javascript", "let let", "SyntaxError");
        add("javascript", "await Promise.reject(new Error('late'))", "late");
        add("javascript", "process.exit(6)", "exit code 6");
    }

    void aFailureIsAlwaysMarked()
    {
        NEEDS_PROGRAM("/usr/bin/node", "nodejs");
        QFETCH(QString, language);
        QFETCH(QByteArray, code);
        QFETCH(QString, why);
        const Desk desk;
        const Language used = fromName<Language>(language).value_or(Language::Python);
        const JobNews news = desk.run(code, used);
        QCOMPARE(nameOf(news.state), "failed");
        VERIFY_CONTAINS(QString::fromUtf8(news.standardError) + news.remarks().join(' '), why);
        QCOMPARE(desk.said(used == Language::Shell ? "echo 2" : "1 + 1", used), "succeeded 2");
    }

    void aCallThatTimesOutIsInterrupted_data()
    {
        QTest::addColumn<QString>("language");
        QTest::addColumn<QByteArray>("code");
        QTest::addColumn<bool>("keepsVariables");
        const auto add = [](const char* language, const QByteArray& code, bool keeps) {
            QTest::newRow(code.data()) << language << code << keeps;
        };
        add("python", "while True: pass", true);
        add("python", "import signal, time; signal.signal(2, signal.SIG_IGN); time.sleep(600)", false);
        add("shell", "sleep 60; echo never", true);
        add("shell", "while :; do :; done", true);
        add("javascript", "for (;;);", true);
        add("javascript", "await new Promise(() => {})", true);
    }

    void aCallThatTimesOutIsInterrupted()
    {
        NEEDS_PROGRAM("/usr/bin/node", "nodejs");
        QFETCH(QString, language);
        QFETCH(QByteArray, code);
        QFETCH(bool, keepsVariables);
        const Desk desk({.execution = "shares = 'output'\ntimeout = '2s'"});
        const Language used = fromName<Language>(language).value_or(Language::Python);
        QCOMPARE(desk.run("kept=7", used).exitCode, 0);
        const JobNews news = desk.run(code, used);
        QCOMPARE(nameOf(news.state) + ' ' + endOf(news), "failed limit.time");
        QCOMPARE(news.standardOutput, "");
        QCOMPARE(news.lostState, !keepsVariables);
        QCOMPARE(desk.said(used == Language::Shell ? "echo $kept" : "kept", used) == "succeeded 7",
                 keepsVariables);
    }

    void filesGoInAndOutIntact()
    {
        const Desk desk({.execution = "shares = 'files'\ndisk = '8MiB'"});
        QRandomGenerator random(7);
        for (const qint64 size : {qint64{0}, qint64{1}, kChunkBytes - 1, kChunkBytes, 2 * kChunkBytes + 1}) {
            QByteArray bytes(size, Qt::Uninitialized);
            std::ranges::generate(bytes, [&] { return static_cast<char>(random.generate()); });
            must(desk.task.write("new folder/ünï.bin", bytes));
            QCOMPARE(desk.said("import hashlib; print(hashlib.sha256(open('new folder/ünï.bin', "
                               "'rb').read()).hexdigest())"),
                     "succeeded " + Digest::of(bytes).hex());
            QVERIFY(must(desk.task.read("new folder/ünï.bin", 0, kMaxFileBytes)).body == bytes);
            QCOMPARE(must(desk.task.list("new folder")).entries.at(0).size, size);
        }
        VERIFY_CONTAINS(messageOf(desk.task.write("large", QByteArray(7 * kMiB, 'x'))), "disk limit");
        must(desk.task.remove("new folder"));
        QCOMPARE(codeOf(desk.task.list("new folder")), "not_found");

        const QString onHost = desk.site.write("host.txt", "the host's");
        desk.run("import os; os.mkfifo('pipe'); os.symlink('" + onHost.toUtf8() + "', 'link')");
        for (const QString& path : QStringList{onHost, "../../.." + onHost, "link", "pipe", "outputs", ""})
            QVERIFY2(!desk.task.read(path, 0, 100), qPrintable(path));
        QVERIFY(!desk.task.write("inputs/new", "x") && !desk.task.write(onHost + "/../../../../usr/x", "x"));
        QCOMPARE(desk.said("1"), "succeeded 1");
    }

    void outputStreamsWhileOtherWorkGoesOn()
    {
        const Desk desk;
        const QByteArray code = "echo first; until [ -e go ]; do sleep 0.01; done; echo last";
        const JobNews background = must(desk.task.run({code, Language::Shell, true}, 0s));
        const JobNews stuck = must(desk.task.run({"sleep 600", Language::Shell, true}, 0s));
        QCOMPARE(desk.said("1"), "succeeded 1");

        Caller other = desk.site.as("agent");
        const JobNews news = must(desk.task.run({code, Language::Shell}, 1min, [&](const JobNews& soFar) {
            return soFar.standardOutput == "first\n" ? RemoteSession(other, desk.task.id()).write("go", "")
                                                     : Result<>();
        }));
        QCOMPARE(news.standardOutput, "first\nlast\n");
        QCOMPARE(must(desk.task.await(background.id)).standardOutput, "first\nlast\n");
        must(desk.task.interrupt(stuck.id));
        QCOMPARE(endOf(must(desk.task.await(stuck.id))), "cancelled");
        QCOMPARE(codeOf(desk.task.await(999)), "not_found");

        const JobNews flood = desk.run("print('x' * (3 << 20))");
        QVERIFY(flood.isCut && flood.state == JobState::Succeeded);
        QVERIFY(flood.standardOutput.size() > kMiB - kKiB && flood.standardOutput.size() <= kMiB);
    }

    void eachFigureIsOneImage()
    {
        const Desk desk;
        const auto widths = [&](const QByteArray& code) {
            QList<int> found;
            for (const QByteArray& figure : desk.run(code).figures)
                found << QImage::fromData(figure, "PNG").width();
            return found;
        };
        QCOMPARE(widths("import matplotlib.pyplot as plt; plt.plot([1, 2]); plt.show(); plt.show()").size(),
                 1);
        const QList<int> two
            = widths("plt.figure(figsize=(3, 2)).gca(); f = plt.figure(figsize=(6, 2)); f.gca(); f");
        QVERIFY(two.size() == 2 && 0 < two[0] && two[0] < two[1]);
        QCOMPARE(widths("import pandas; pandas.Series([1, 2]).plot(); plt.savefig('a.png')").size(), 1);
        QCOMPARE(widths("1").size(), 0);
    }

    void sharesGovernsEveryWayBack_data()
    {
        QTest::addColumn<QString>("shares");
        for (const char* shares : {"nothing", "output", "files"})
            QTest::newRow(shares) << shares;
    }

    void sharesGovernsEveryWayBack()
    {
        QFETCH(QString, shares);
        Desk desk({.execution = "shares = '" + shares + "'"});
        desk.run("s = 'SEC' + 'RET'; open('f', 'w').write(s); open(s, 'w'); open('outputs/' + s, 'w')\n"
                 "open('outputs/report.csv', 'w').write(s + ',x\\n')");
        const auto tells = [](const auto& result) {
            const QByteArray all = result ? result->encode() : compactJson(result.error().toJson());
            return all.contains("SECRET") || all.contains("PNG") || all.contains("\"exit_code\":77");
        };
        const bool sharesOutput = shares != "nothing";
        for (const char* code : {"print(s)", "s", "raise Exception(s)", "raise SystemExit(77)",
                                 "import matplotlib.pyplot as p; p.plot([1]);",
                                 "import time; print(s, flush=True); time.sleep(0.2)"}) {
            bool wasTold = false;
            const auto news = desk.task.run({code}, 1min, [&](const JobNews& soFar) {
                wasTold |= tells(Result<Frame>(soFar.toFrame()));
                return Result<>();
            });
            QVERIFY2((wasTold || tells(news.map(&JobNews::toFrame))) == sharesOutput, code);
        }
        QCOMPARE(tells(desk.task.list(".").map(toFrame<FolderListing>)), sharesOutput);
        QCOMPARE(tells(desk.task.read("f", 0, 100)), shares == "files");
        QCOMPARE(codeOf(desk.task.remove("missing")) == "not_found", sharesOutput);

        const QString id = must(desk.task.submit("outputs/report.csv"));
        QCOMPARE(desk.site.show(id).value("state"), "quarantined");
        const QJsonObject closed = encodeObject(must(desk.task.close()));
        if (!sharesOutput) {
            QVERIFY(!tells(Result<Frame>(Frame{closed})));
            QVERIFY(!tells(desk.agent.exchange("artifact.get", {{"id", id}})));
            QVERIFY(!tells(desk.agent.exchange("artifact.own", {})));
        }
        const QJsonObject reviewed
            = must(desk.site.as("analyst-1").call("task.get", {{"id", desk.task.id()}}));
        VERIFY_CONTAINS(printedBy(reviewed), "Exception: SECRET");
    }

    void aNarrowerPolicyAppliesToAnOpenSession()
    {
        const Desk desk;
        must(desk.task.write("f", "x"));
        desk.site.apply({.execution = "shares = 'nothing'"});
        QVERIFY(desk.run("1").isWithheld);
        QCOMPARE(codeOf(desk.task.read("f", 0, 1)), "task.not_permitted");
    }

    void aSubmittedFileIsReviewedWhileTheSessionGoesOn()
    {
        Desk desk;
        must(desk.task.write("work/report.csv", kReport));
        VERIFY_CONTAINS(messageOf(desk.task.submit("work/other.csv")), "It takes: report.csv");
        const QString id = must(desk.task.submit("work/report.csv"));
        QCOMPARE(desk.site.show(id).value("state"), "candidate");
        VERIFY_CONTAINS(messageOf(desk.agent.call("artifact.ask", {{"id", id}, {"effect", "elsewhere"}})),
                        "are: out");
        QCOMPARE(codeOf(desk.site.as("owner").call("artifact.ask", {{"id", id}, {"effect", "out"}})),
                 "task.not_permitted");
        must(desk.agent.call("artifact.ask", {{"id", id}, {"effect", "out"}}));
        QCOMPARE(desk.site.show(id).value("asked_effect"), "out");
        QVERIFY(desk.site.inbox().isEmpty());

        must(desk.task.write("work/report.csv", "item,value\nchanged,afterwards\n"));
        QCOMPARE(desk.site.deliver(id).value("state"), "verified");
        QCOMPARE(desk.site.inbox().value("report.csv"), kReport);
        QCOMPARE(desk.said("1"), "succeeded 1");
    }

    void outputsGoToReviewOnceWhenItStops()
    {
        Desk desk;
        must(desk.task.write("outputs/report.csv", kReport));
        desk.run("unknown");
        const QJsonObject task = encodeObject(must(desk.task.close()));
        QCOMPARE(task["state"], "succeeded");
        QCOMPARE(desk.site.show(task["artifacts"][0]["id"].toString()).value("state"), "candidate");
        VERIFY_CONTAINS(messageOf(desk.task.run({"1"})), "session has ended");
        QCOMPARE(timelineOf(desk.site, task), "file done report.csv, job failed unknown");

        const RemoteSession second = desk.open();
        must(second.write("outputs/sub/report.csv", kReport));
        must(second.submit("outputs/sub/report.csv"));
        must(second.run({"only_read = open('outputs/sub/report.csv')"}));
        const QJsonObject closed = encodeObject(must(second.close()));
        QCOMPARE(closed["state"], "succeeded");
        QCOMPARE(closed["artifacts"].toArray().size(), 1);
    }

    void whatModelsWriteByHabitWorksOrSaysWhyNot()
    {
        NEEDS_PROGRAM("/usr/bin/node", "nodejs");
        const Desk desk;
        QCOMPARE(
            desk.said("%matplotlib inline\nif True:\n  !python -c 'print(1)'\ndisplay(\"\"\"\n!a\"\"\")"),
            "succeeded 1\n'\\n!a'");
        VERIFY_CONTAINS(desk.said("!false"), "failed");
        VERIFY_CONTAINS(desk.said("%%time\n1"), "not IPython");
        QCOMPARE(desk.said("exit()") + desk.said("import sys; sys.stdin.read()"), "succeededsucceeded ''");
        QCOMPARE(desk.said("import pandas; '...' in repr(pandas.DataFrame([range(1000, 1018)]))"),
                 "succeeded False");

        desk.run("kept=1; set -euxo pipefail; exec >log", Language::Shell);
        QCOMPARE(desk.said("false | true && false; echo $kept$unset", Language::Shell), "succeeded 1");
        VERIFY_CONTAINS(desk.said("import fs from 'fs'", Language::Javascript), "Use require()");
        desk.run("Promise.reject(new Error('once'))", Language::Javascript);
        QCOMPARE(desk.said("2", Language::Javascript), "succeeded 2");
        VERIFY_CONTAINS(messageOf(desk.task.remove("..")), "working folder");
    }

    void itEndsOnExpiry()
    {
        Desk desk({}, {.narrowing = {.expires = 2s}});
        QCOMPARE(desk.ended().value("error")["code"], "task.expired");
        QCOMPARE(codeOf(desk.task.run({"1"})), "task.expired");
    }

    void itEndsOnPause()
    {
        Desk desk;
        const JobNews waiting = must(desk.task.run({"import time; time.sleep(600)"}, 0s));
        Caller security = desk.site.as("security");
        must(pauseWork(security, {"acme"}, "A drill"));
        QCOMPARE(desk.ended().value("error")["code"], "task.paused");
        QCOMPARE(codeOf(desk.task.await(waiting.id)), "task.paused");
        QCOMPARE(codeOf(RemoteSession::open(desk.agent, {{"plain"}})), "task.paused");
    }

    void aRestartEndsItAndSaysSo()
    {
        const Desk desk;
        desk.site.killExecutor();
        Caller agent = desk.site.as("agent");
        VERIFY_CONTAINS(messageOf(RemoteSession(agent, desk.task.id()).run({"1"})), "session has ended");
        QVERIFY(must(agent.list("session.list", {{"open", true}})).isEmpty());
    }

    void itIsItsRequestersAlone()
    {
        const Desk desk;
        for (const char* name : {"owner", "analyst-1", "outsider"}) {
            Caller other = desk.site.as(name);
            const RemoteSession theirs(other, desk.task.id());
            QVERIFY2(!theirs.run({"1"}) && !theirs.read("f", 0, 1) && !theirs.close(), name);
        }
        QCOMPARE(desk.said("1"), "succeeded 1");
    }

    void anAgentAndATenantHoldOnlySoMany()
    {
        Desk desk;
        Caller owner = desk.site.as("owner");
        const QString token = must(submitChange(owner, "acme", AddAgent{"third"})).token;
        must(applyPolicy(owner, desk.site.policyText().replace(R"("owner"])", R"("owner", "third"])")));
        const OpenSession request{{"plain"}};
        for (qint64 held = 1; held < Sessions::kMaxEach; ++held)
            desk.open();
        VERIFY_CONTAINS(messageOf(RemoteSession::open(desk.agent, request)), "You have 64 sessions open");
        for (qint64 held = Sessions::kMaxEach; held < Sessions::kMaxInTenant; ++held)
            must(RemoteSession::open(owner, request));
        Caller third = must(Client::openAs(desk.site.home(), {.token = token}));
        VERIFY_CONTAINS(messageOf(RemoteSession::open(third, request)), "This tenant has 128");
        must(desk.task.close());
        QCOMPARE(codeOf(RemoteSession::open(third, request)), "ok");
    }

    void underGvisorCodeAndTheBrowserStillMeetTheGateway()
    {
        NEEDS_PROGRAM(kRunscPath, "runsc");
        const Website web;
        web.put("index.html", "<h1>Bolts</h1>");
        const Desk desk(web.policy({.execution = "isolation = 'gvisor'"}));
        QCOMPARE(desk.said(web.script("get(shop + 'index.html')[0], get(SITE + '/admin')[0]").toUtf8()),
                 "succeeded (200, 403)");
        const auto open = [&](const QString& path) {
            return must(desk.task.browse({{"action", "open"}, {"url", web.url(path)}})).number("status");
        };
        QCOMPARE(open("/admin"), 403);
        QCOMPARE(open("/shop/index.html"), 200);
        VERIFY_CONTAINS(must(desk.task.browse({{"action", "text"}})).text("result"), "Bolts");
        QVERIFY(!web.lines().join(' ').contains("admin"));
    }

    void aMissingGvisorRefusesTheTask()
    {
        const Installation site({.execution = "isolation = 'gvisor'"});
        QVERIFY(must(stopExecutor(site.home())));
        // The executor alone sees a machine without it.
        QProcess executor;
        QStringList words{"--dev-bind", "/", "/", "--setenv", "COUNTERSIGN_HOME", site.home().path()};
        if (QFile::exists(kRunscPath))
            words << "--ro-bind" << "/dev/null" << kRunscPath;
        executor.start("bwrap", words << siblingProgram("countersignd"));
        QTRY_VERIFY(Client::open(site.home(), IfStopped::Fail));
        Caller agent = site.as("agent");
        VERIFY_CONTAINS(messageOf(RemoteSession::open(agent, {{"plain"}})), "nothing was run");
        VERIFY_CONTAINS(messageOf(site.start("pass")), "nothing was run");
        QVERIFY(must(stopExecutor(site.home())) && executor.waitForFinished());
    }
};

const bool kSessionSuite = registerSuite<SessionTest>();

} // namespace countersign::test

#include "SessionTest.moc"
