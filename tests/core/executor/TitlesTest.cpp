#include "api/Names.h"
#include "api/Reviews.h"
#include "api/Sessions.h"
#include "operations/Administration.h"
#include "policy/Title.h"
#include "store/Database.h"
#include "support/Installation.h"
#include "support/Ran.h"

namespace countersign::test {

class TitlesTest : public QObject {
    Q_OBJECT

    static TaskView submitted(const Installation& site, const QString& title)
    {
        Caller agent = site.as("agent");
        return must(awaitTask(
            agent, must(submitFile(agent, "plain", {}, site.write("report.csv", kReport), {}, title))));
    }

    static QStringList titlesFound(const Installation& site, const QString& person, const QString& search)
    {
        QStringList titles;
        for (const TaskSummary& task : must(site.as(person).list(ListTasks{.search = search})))
            titles << task.title;
        return titles;
    }

private slots:
    void aTitleIsOneShortLine()
    {
        QCOMPARE(asTitle(" Week\n12\t ends "), "Week 12 ends");
        QCOMPARE(asTitle(QString(120, 'a')), QString(120, 'a'));
        QCOMPARE(asTitle(QString(121, 'a')), QString(119, 'a') + "…");
        QCOMPARE(asTitle(QString(118, 'a') + "😀😀"), QString(118, 'a') + "…");
        Policy policy;
        policy.name = "prices";
        QCOMPARE(titleFrom({" ", ""}, policy), "prices");
        policy.result = "A price check. It is for buying.";
        QCOMPARE(titleFrom({" ", ""}, policy), "A price check");
        QCOMPARE(titleFrom({" ", "a.csv"}, policy), "a.csv");
    }

    void itIsForItsRequesterAndReviewersAndIsFoundByThemAlone()
    {
        const Installation site;
        const QString usual = must(site.as("admin").ask(GetPolicy{"plain"})).purpose;
        const TaskView task = submitted(site, "Größere\nBolts, 100%");
        const QString title = "Größere Bolts, 100%";
        QCOMPARE(task.title, title);
        QCOMPARE(task.artifacts.at(0).title, title);
        QCOMPARE(submitted(site, {}).title, "report.csv");
        QCOMPARE(site.run("exit(1)").value("title"), usual);
        Caller agent = site.as("agent");
        must(agent.ask(OpenSession{{"plain"}, "code", {}, {}, {}, {}, "Open one"}));

        QCOMPARE(titlesFound(site, "analyst-1", {}), (QStringList{"Open one", usual, "report.csv", title}));
        QCOMPARE(titlesFound(site, "analyst-1", "GRÖßERE bolts from:agent"), QStringList{title});
        QCOMPARE(titlesFound(site, "analyst-1", "%"), QStringList{title});
        QCOMPARE(titlesFound(site, "analyst-1", task.task), QStringList{title});
        QCOMPARE(titlesFound(site, "analyst-1", "bolts from:owner"), QStringList());
        QCOMPARE(titlesFound(site, "analyst-1", "is:failed"), QStringList{usual});
        QCOMPARE(titlesFound(site, "analyst-1", "is:running policy:plain"), QStringList{"Open one"});
        QCOMPARE(codeOf(agent.ask(ListTasks{.search = "is:odd"})), "usage");
        const auto queued = must(site.as("analyst-1").ask(ListQueue{.search = "größere"})).items;
        QCOMPARE(queued.size(), 1);
        QCOMPARE(queued.at(0).title, title);

        for (const QString& person : QStringList{"admin", "support"}) {
            QCOMPARE(titlesFound(site, person, usual), QStringList(4, usual));
            QCOMPARE(titlesFound(site, person, "bolts"), QStringList());
        }
        QCOMPARE(titlesFound(site, "outsider", "bolts"), QStringList());
        QCOMPARE(site.show(task.artifacts.at(0).id, "support").value("title"), usual);
        QVERIFY(!QJsonDocument(must(site.as("security").list("audit.list"))).toJson().contains("Bolts"));
    }

    void aTaskIsFoundByWhatItsRequesterIsCalled()
    {
        const Installation site;
        site.run("pass", {.title = "Theirs"});
        site.run("pass", {.title = "Ours"}, "owner");
        must(site.as("owner").ask(NamePerson{"owner", "Head of Buying"}));
        QCOMPARE(titlesFound(site, "analyst-1", "buying"), QStringList{"Ours"});
    }

    void theCommandLineGivesAndFindsOne()
    {
        const Installation site;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("COUNTERSIGN_HOME", site.home().path());
        environment.insert("COUNTERSIGN_TOKEN", site.identity("agent").token);
        const auto printed = [&](const QStringList& words) {
            return Ran::of(QStringList{siblingProgram("countersign")} + words, environment, site.path({}))
                .out;
        };
        printed({"run", "--policy", "plain", "--title", "Bolts, week 12", site.write("a.py", "pass")});
        printed({"submit", "--policy", "plain", "--title", "Nuts", site.write("report.csv", kReport)});
        QCOMPARE(titlesFound(site, "agent", {}), (QStringList{"Nuts", "Bolts, week 12"}));
        const QString found = printed({"task", "list", "--search", "week"});
        QVERIFY2(found.contains("Bolts, week 12") && !found.contains("Nuts"), qPrintable(found));
    }

    void aTaskThatNoLongerMatchesLeavesAFollowedSearch()
    {
        const Installation site;
        Caller agent = site.as("agent");
        Caller analyst = site.as("analyst-1");
        const TaskId task = must(agent.ask(OpenSession{{"plain"}})).task;
        const auto before = must(analyst.ask(ListTasks{.search = "is:running"}));
        QCOMPARE(before.items.size(), 1);
        must(agent.ask(CloseSession{task}));
        must(awaitTask(agent, task));
        QCOMPARE(must(analyst.ask(ListTasks{.since = before.stamp, .search = "is:running"})).gone,
                 QStringList{task});
    }

    void itIsErasedWithItsTask()
    {
        const Installation site;
        Caller admin = site.as("admin");
        const PolicyView policy = must(applyPolicy(
            admin, site.policyText().replace("[artifacts.report]", "[artifacts.report]\nkeep = '2s'")));
        const TaskView task = submitted(site, "Merger with Globex");
        Caller analyst = site.as("analyst-1");
        QTRY_VERIFY_WITH_TIMEOUT(must(analyst.ask(GetTask{task.task})).erased, 30'000);
        QCOMPARE(must(analyst.ask(GetTask{task.task})).title, policy.purpose);
        Database database(site.home().file("store.sqlite"));
        QCOMPARE(database.count("tasks WHERE title || folded_title <> ''", {}), 0);
        QCOMPARE(database.count("artifacts WHERE title = '' AND folded_name = 'report.csv'", {}), 1);
    }

    void anAddressCanBeAskedForBeforeAnyTaskRuns()
    {
        const Installation site({.more = "[network]\nallow = ['GET https://shop.test/open/*']"});
        const auto askAs = [&](const QString& person, const QString& url) {
            return site.as(person).ask(AskAdministrator{{}, "Prices moved", url, "plain"});
        };
        const AskView ask = must(askAs("agent", "https://shop.test/list?customer=7"));
        QCOMPARE(ask.address, "GET https://shop.test/list?*");
        QVERIFY(ask.task.isEmpty());
        QCOMPARE(must(site.as("admin").list(ListAsks())).at(0).id, ask.id);
        QCOMPARE(codeOf(askAs("agent", "https://shop.test/open/a")), "conflict");
        QCOMPARE(codeOf(askAs("support", "https://shop.test/list")), "task.not_permitted");
        QCOMPARE(codeOf(askAs("outsider", "https://shop.test/list")), "not_found");
    }

    void aRequesterIsToldWhenTooFewCouldApprove()
    {
        const Installation site;
        const auto lacks = [&](const QString& effect) {
            site.apply({.effect = effect});
            return must(site.as("owner").ask(GetPolicy{"plain"})).lacksApprover;
        };
        QVERIFY(lacks("approvers = ['owner']"));
        QVERIFY(!lacks("approvers = ['owner']\nrequester_may_approve = true"));
        QVERIFY(!lacks("approvers = ['owner', 'analyst-1']"));
        QVERIFY(lacks("approvers = ['owner', 'analyst-1']\napprovals = 2"));
    }
};

const bool kTitlesSuite = registerSuite<TitlesTest>();

} // namespace countersign::test

#include "TitlesTest.moc"
