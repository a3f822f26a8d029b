#include "support/Installation.h"

#include <future>
#include <thread>

namespace countersign::test {

class TaskTest : public QObject {
    Q_OBJECT

    static constexpr const char* kForever
        = "open('outputs/report.csv', 'w').write('item,value\\n')\nwhile True: pass";

    static QJsonObject ending(const Installation& site, const QString& taskId)
    {
        Caller client = site.as("analyst-1");
        return encodeObject(must(awaitTask(client, taskId)));
    }

private slots:
    void aTaskThatIsCalledOffWhileItsInputsArePreparedNeverStarts()
    {
        const Installation site({.more = "[inputs.orders]\ncolumns = ['item']"});
        const QString orders
            = site.write("orders.csv", "item,value\n" + QByteArray("bolt,1\n").repeated(8'000'000));
        const TaskRequest request{.policy = "plain",
                                  .scriptPath = site.write("task.py", "pass"),
                                  .inputPaths = {{"orders", orders}}};
        std::stop_source cancel;
        auto started = std::async(std::launch::async, [&] {
            Caller agent = must(
                Client::openAs(site.home(), site.identity("agent"), IfStopped::Fail, cancel.get_token()));
            return startTask(agent, request);
        });
        Caller owner = site.as("owner");
        const auto cells = [&] { return must(owner.call("status")).value("tenants")[0]["cells"].toInt(); };
        while (cells() == 0)
            std::this_thread::yield();
        cancel.request_stop();
        QCOMPARE(codeOf(started.get()), "cancelled");
        QTRY_COMPARE_WITH_TIMEOUT(cells(), 0, 60'000);
        QVERIFY(must(owner.list("task.list")).isEmpty());
    }

    void theCellGetsNarrowedTablesOtherFilesWholeAndParameters()
    {
        const Installation site({.more = "[inputs.parts]\ncolumns = ['id']\n[inputs.notes]"});
        const TaskRequest request{
            .inputPaths
            = {{"parts", site.write("p.txt", savedForms("Parts\nMargin;ID\n40;007\n")["UTF-16LE"])},
               {"notes", site.write("my notes.md", "\xFF raw")}},
            .parameters = {{"month", "März"}}};
        QCOMPARE(site.run("import os\nfor n in sorted(os.listdir('inputs')): print(n, open('inputs/' + n, "
                          "'rb').read())",
                          request)
                     .value("stdout"),
                 "notes.md b'\\xff raw'\nparams.json b'{\"month\":\"M\\xc3\\xa4rz\"}'\nparts.csv "
                 "b'id\\n007\\n'\n");
    }

    void aWorkbookIsAnInputAndPandasMayWriteOne()
    {
        const Installation site(
            {.more
             = "[inputs.parts]\ncolumns = ['item']\nsheet = 'prices'\n[artifacts.book]\nfile = '*.xlsx'"});
        const QByteArray workbook
            = makeWorkbook("sheet['B2'] = 'BG-4410-28365'; book.create_sheet('Other', 0).append(['item'])");
        const auto runWith = [&](const QString& extra) {
            return site.run(
                QString(
                    "import pandas; t = pandas.read_csv('inputs/parts.csv'); print(*t.columns, *t['item'])\n"
                    "t.assign(note='%1').to_excel('outputs/a.xlsx')")
                    .arg(extra),
                {.inputPaths = {{"parts", site.write("in.xlsx", workbook)}}});
        };
        const QJsonObject honest = runWith("fine");
        QCOMPARE(honest["stdout"], "item bolt nut\n");
        QCOMPARE(honest["artifacts"][0]["state"], "candidate");
        QCOMPARE(codesOf(runWith("BG-4410-28365").value("artifacts")[0].toObject()),
                 "hidden.metadata leak.confidential");
    }

    void aBadInputStartsNoTask()
    {
        const Installation site({.more = "[inputs.parts]\ncolumns = ['id']\nmax_size = '10B'",
                                 .columns = "{ name = 'item', from = 'parts.id' }"});
        const auto startWith = [&](const QString& name, const QByteArray& content) {
            return site.start("pass", {.inputPaths = {{name, site.write("in.csv", content)}}});
        };
        VERIFY_CONTAINS(messageOf(startWith("parts", "\nx\n1\n")), "line 2: the header has no column \"id\"");
        QCOMPARE(codeOf(startWith("parts", "id\n1234567\n")), "input.invalid");
        QCOMPARE(codeOf(startWith("other", "id\n1\n")), "input.invalid");
        QCOMPARE(codeOf(site.start("pass")), "input.invalid");
        QCOMPARE(must(site.as("owner").list("task.list")).size(), 0);
        QCOMPARE(codeOf(startWith("parts", "id\n123456\n")), "ok");
    }

    void aSourceIsReadByTheExecutorAndStaysInsideTheGrantedFolders()
    {
        const Installation site;
        site.write("inbox/parts.csv", "id,margin\n7,40\n");
        Caller owner = site.as("owner");
        must(submitChange(owner, "acme", SetTenant{{QStringList{site.path("inbox")}}}));
        site.apply(
            {.more
             = QString("[inputs.parts]\ncolumns = ['id']\nsource = '%1'").arg(site.path("inbox/parts.csv"))});

        const QJsonObject task = site.run("print(open('inputs/parts.csv').read())");
        QVERIFY(task["rehearsal"].toBool());
        QCOMPARE(ending(site, task["task"].toString()).value("stdout"), "id\n7\n\n");
        QCOMPARE(codeOf(site.start("pass", {.inputPaths = {{"parts", site.write("mine.csv", "id\n8\n")}}})),
                 "input.invalid");

        QVERIFY(QFile::remove(site.path("inbox/parts.csv"))
                && QFile::link(site.path("mine.csv"), site.path("inbox/parts.csv")));
        VERIFY_CONTAINS(messageOf(site.start("pass")), "outside the folders");
    }

    void onlyListedRequestersRunAndOnlyWithWhatTheyWereGiven()
    {
        const Installation site;
        QCOMPARE(codeOf(site.start("pass", {}, "owner")), "ok");
        QCOMPARE(codeOf(site.start("pass", {}, "analyst-1")), "task.not_permitted");
        QCOMPARE(codeOf(site.start("pass", {}, "outsider")), "not_found");
        QCOMPARE(codeOf(site.start("pass", {.narrowing = {.expires = 2h}})), "task.not_permitted");

        Caller admin = site.as("admin");
        must(applyPolicy(admin, site.policyText().replace(R"(["code"])", "[]")));
        QCOMPARE(codeOf(site.start("pass")), "task.not_permitted");
    }

    void theOutputOfAFailedTaskIsQuarantined()
    {
        const Installation site;
        const QString write = "open('outputs/report.csv', 'w').write('item,value\\n')\n";
        QCOMPARE(site.run(write).value("artifacts")[0]["state"], "candidate");
        const QJsonObject failed = site.run(write + "raise SystemExit(4)");
        QCOMPARE(failed["exit_code"], 4);
        QCOMPARE(failed["artifacts"][0]["state"], "quarantined");
        QCOMPARE(codesOf(failed["artifacts"][0].toObject()), "output.incomplete");
    }

    void whatThePolicyDoesNotDeclareOrCannotCheckIsQuarantined()
    {
        const Installation site({.more = "[artifacts.any]\nfile = 'free-*'\ntolerate = ['active.formula']"});
        QCOMPARE(site.show(site.artifact("a\n=1+1\n", "free-1.csv")).value("state"), "candidate");
        for (const QString& name : QStringList{"extra.csv", "free-" + QString(QChar(0x202E)) + ".csv"})
            QCOMPARE(codesOf(site.show(site.artifact(kReport, name))), "output.undeclared");
        QCOMPARE(codesOf(site.show(site.artifact("%PDF-1.4\n", "free-2.pdf"))), "uninspected.damaged");
    }

    void expiryEndsTheCellButNotTheReview()
    {
        const Installation site({.identity = "expires = '3s'"});
        const QString id = site.artifact();
        const QJsonObject task = site.run(kForever);
        QCOMPARE(task["error"]["code"], "task.expired");
        QCOMPARE(task["artifacts"][0]["state"], "quarantined");
        QCOMPARE(site.settledState(must(site.relay(site.approval(id)))), "verified");
    }

    void aRunningTaskKeepsItsContract()
    {
        const Installation site({.execution = "timeout = '2s'\nshares = 'nothing'"});
        const QString id = must(site.start("print('private')\nwhile True: pass"));
        site.apply({.execution = "timeout = '1h'\nshares = 'files'"});
        Caller agent = site.as("agent");
        const QJsonObject task = encodeObject(must(awaitTask(agent, id)));
        QCOMPARE(task["error"]["code"], "limit.time");
        QCOMPARE(task["stdout"], "");
    }

    void retriesStopAtThePolicysCount()
    {
        const Installation site({.more = "[failure]\nretries = 2"});
        QCOMPARE(site.run("raise SystemExit(1)").value("state"), "failed");
        QCOMPARE(site.run("pass").value("state"), "succeeded");
        const auto log = objectsOf(must(site.as("owner").list("audit.list")));
        QCOMPARE(std::ranges::count_if(
                     log, [](const QJsonObject& entry) { return entry["event"] == "task.retried"; }),
                 2);
    }

    void runawayCodeHoldsUpNobodyAndCanBeStopped()
    {
        const Installation site({.execution = "timeout = '1h'"});
        const QStringList runaways{must(site.start(kForever)), must(site.start(kForever)),
                                   must(site.start(kForever))};
        QCOMPARE(site.settledState(must(site.relay(site.approval(site.artifact())))), "verified");

        QCOMPARE(codeOf(site.as("support").call("task.cancel", {{"id", runaways[0]}})), "role.missing");
        must(site.as("admin").call("task.cancel", {{"id", runaways[0]}}));
        QCOMPARE(ending(site, runaways[0]).value("error")["code"], "cancelled");
        Caller admin = site.as("admin");
        must(submitChange(admin, "acme", RemoveAgent{"agent"}));
        QCOMPARE(ending(site, runaways[1]).value("error")["code"], "cancelled");
    }

    void theThirtyThirdTaskAtOnceIsRefused()
    {
        const Installation site;
        for (int task = 0; task < 32; ++task)
            QCOMPARE(codeOf(site.start("import time; time.sleep(250)")), "ok");
        QCOMPARE(codeOf(site.start("pass")), "limit.busy");
    }

    void aTaskAndItsCellDieWithTheExecutor()
    {
        const Installation site;
        const QByteArray marker
            = "sleep" + QByteArray(1, '\0') + "250." + QByteArray::number(QCoreApplication::applicationPid());
        const auto cellIsAlive = [&] {
            return std::ranges::any_of(
                QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs), [&](const QString& pid) {
                    QFile command("/proc/" + pid + "/cmdline");
                    return command.open(QIODevice::ReadOnly) && command.readAll().startsWith(marker);
                });
        };
        const QString id
            = must(site.start(QString("import os; os.system('sleep %1')").arg(marker.sliced(6))));
        QTRY_VERIFY_WITH_TIMEOUT(cellIsAlive(), 30'000);
        site.killExecutor();
        QTRY_VERIFY(!cellIsAlive());
        QCOMPARE(ending(site, id).value("state"), "failed");
    }
};

const bool kTaskSuite = registerSuite<TaskTest>();

} // namespace countersign::test

#include "TaskTest.moc"
