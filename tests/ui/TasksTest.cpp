#include "demo/FailureScenarios.h"
#include "operations/Administration.h"
#include "ui/Console.h"
#include "window/Workspace.h"

namespace countersign::test {

class TasksTest : public QObject {
    Q_OBJECT

    static QStringList titlesIn(const Console& console)
    {
        QStringList titles = console.column("tasks", 0);
        for (QString& title : titles)
            title = title.section(", ", 0, 0);
        return titles;
    }

private slots:
    void theDemosTasksAreFoundByTitleAndLeadToTheirFiles()
    {
        const auto environment = qScopeGuard([] {
            for (const char* name : {"COUNTERSIGN_HOME", "XDG_STATE_HOME", "COUNTERSIGN_PASSPHRASE_FILE"})
                qunsetenv(name);
        });
        Demo demo;
        must(demo.setUp());
        Console console(demo.home(), "analyst", ui::Place::Tasks);
        SOON(console.text("tasks").contains("No tasks yet") && console.shows("emptyAction"));
        console.lookOver("tasks-empty");
        must(letTaskLapse(demo));
        must(demo.runSummary());
        must(demo.runSpendPack());
        console.pick("tasks", 0, "Quarterly spend pack");
        SOON(console.text("taskFiles").count("Ready for review") == 3);
        console.lookOver("tasks-set");

        console.click("failedTasks");
        SOON(titlesIn(console) == QStringList{"Order for cutting discs"});
        SOON(console.text("failure").contains("when its time was up"));
        QVERIFY(!console.shows("ask") && !console.shows("taskDetailsFacts"));
        console.click("taskDetails");
        VERIFY_CONTAINS(console.text("taskDetailsFacts"), "task.expired");
        console.lookOver("tasks-expired");

        console.invoke(QKeySequence::Find);
        console.write("costs");
        SOON(console.text("tasks").contains("No task matches"));
        console.lookOver("tasks-no-match");
        console.click("allTasks");
        SOON(titlesIn(console) == QStringList{"Costs by category"});
        SOON(console.text("taskFiles").contains("Quarantined"));
        console.lookOver("tasks-held");
        console.click("openFile");
        SOON(console.shows("quarantineScreen"));
    }

    void aFailedTaskSaysWhyAndOffersToAskForItsAddress()
    {
        const KeyringHome site;
        site.run("import urllib.request as r; r.urlopen('http://refused.test/prices?account=7')");
        Console console(site.home(), "analyst", ui::Place::Tasks);
        SOON(console.text("refusal").contains("not allowed to reach refused.test/prices."));
        VERIFY_CONTAINS(console.text("failure"), "Its code stopped with an error, and last said: urllib");
        console.lookOver("tasks-refused");
        console.invoke(Qt::CTRL | Qt::Key_I);
        console.tabTo("reason", "It has the prices");
        console.confirm();
        SOON(console.text("notice").contains("You have asked"));
        QVERIFY(!console.shows("ask"));
        QCOMPARE(must(site.owner().list(ListAsks())).at(0).address, "GET http://refused.test/prices?*");
        console.openTab("Code");
        VERIFY_CONTAINS(console.text("taskCode"), "urlopen");
        console.lookOver("tasks-code");
        console.openTab("Live");
        console.lookOver("tasks-no-browser");
    }

    void aTaskIsGivenATitleAndItsRequesterIsWarnedIfNobodyCouldApprove()
    {
        const KeyringHome site({.effect = "approvers = ['owner']"});
        Console console(site.home(), "owner", ui::Place::Tasks);
        console.click("newTask");
        VERIFY_CONTAINS(console.text("noApprover"), "Nobody could approve");
        console.lookOver("new-task-no-approver");
        console.click("cancel");

        Client owner = site.owner();
        must(applyPolicy(owner, site.policyText()));
        const auto warns = [&] {
            console.click("submit");
            const bool isWarned = console.shows("noApprover");
            console.click("cancel");
            return isWarned;
        };
        SOON(!warns());
        console.click("submit");
        console.type("taskTitle", "<b>Bolts</b> & nuts");
        console.type("file", site.write("report.csv", kReport));
        console.lookOver("submit-titled");
        console.click("confirm");
        SOON(console.text("taskHeading").contains("<b>Bolts</b> & nuts"));
        SOON(console.text("taskFiles").contains("report.csv"));
    }

    void aFormIsKeptWhileItsPolicyIsGivenAnApprover()
    {
        const KeyringHome site({.effect = "approvers = ['owner']"});
        Console console(site.home(), "owner", ui::Place::Tasks);
        console.click("submit");
        console.type("taskTitle", "Half filled in");
        console.type("file", site.write("report.csv", kReport));
        console.click("openPolicy");
        SOON(console.shows("editPolicy"));
        console.lookOver("form-put-aside");
        Client owner = site.owner();
        must(applyPolicy(owner, site.policyText()));

        console.goTo("Tasks");
        SOON(console.shows("taskTitle") && !console.shows("noApprover"));
        console.lookOver("form-taken-up");
        console.click("confirm");
        SOON(console.text("taskHeading").contains("Half filled in"));
    }

    void aLinkOpensATaskThatIsOlderThanTheListOnShow()
    {
        const KeyringHome site;
        Client agent = site.agent();
        const QString path = site.write("report.csv", kReport);
        const TaskId oldest = must(submitFile(agent, "plain", {}, path, {}, "The first of all"));
        for (int task = 0; task < 105; ++task)
            must(submitFile(agent, "plain", {}, path));
        const Console console(site.home(), "analyst", ui::Place::Tasks);
        SOON(console.column("tasks", 0).size() == 100);
        console.window.findChild<ui::Workspace*>()->open({ui::Place::Tasks, oldest, "showTimeline"});
        SOON(console.text("taskHeading").contains("The first of all"));
        QCOMPARE(console.currentTab(), "Timeline");
    }
};

const bool kTasksSuite = registerSuite<TasksTest>();

} // namespace countersign::test

#include "TasksTest.moc"
