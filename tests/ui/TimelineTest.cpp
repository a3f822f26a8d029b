#include "demo/Demo.h"
#include "operations/RemoteSession.h"
#include "support/Website.h"
#include "ui/Console.h"

#include <QAbstractItemView>
#include <QImage>

namespace countersign::test {

class TimelineTest : public QObject {
    Q_OBJECT

    static constexpr int kStep = 0;
    static constexpr int kTarget = 2;

private slots:
    void aReviewerFollowsAnOpenSessionAndSendsItsFileWhereItWasMeantToGo()
    {
        const KeyringHome site(
            {.more = "[effects.zoo]\nartifacts = ['report']\nto = 'http://127.0.0.1:1/in'"});
        Caller agent = site.agent();
        const RemoteSession task = must(RemoteSession::open(agent, {{"plain"}}));
        must(task.write("orders.csv", kReport));
        must(task.run({"import pandas as pd\norders = pd.read_csv('orders.csv')\norders.describe()"}));
        must(task.run({"orders.plot.bar();"}));
        must(task.run({"cp orders.csv report.csv; cat missing", Language::Shell}));
        const QString id = must(task.submit("report.csv"));
        must(agent.call("artifact.ask", {{"id", id}, {"effect", "zoo"}}));

        Console console(site.home());
        SOON(console.about().contains("Meant for"));
        console.click("approve");
        SOON(console.text("sentence").contains("127.0.0.1:1/in"));
        console.choose("effect", "out");
        console.lookOver("approve-elsewhere");
        console.click("cancel");
        console.goTo("Tasks");
        console.openTab("Timeline");
        console.pick("steps", kStep, "Python");
        SOON(console.text("stepCode").contains("read_csv") && console.text("stepPrinted").contains("-1.5"));
        console.lookOver("timeline-call");
        console.pick("steps", kStep, "Figure");
        SOON(console.shows("picture"));
        console.lookOver("timeline-figure");
        console.pick("steps", kStep, "Submit file");
        console.openTab("Summary");
        SOON(console.text("taskHeading").contains("a session that agent opened"));
        console.lookOver("session-open");
        console.invoke(Qt::CTRL | Qt::Key_Period);
        console.confirm();
        SOON(console.text("failure").contains("It was stopped"));
        VERIFY_CONTAINS(console.text("taskPrinted"), "missing: No such file");
        console.lookOver("session-stopped");
        VERIFY_CONTAINS(messageOf(task.run({"1"})), "session has ended");
    }

    void aReviewerStepsThroughTheDemoAndAsksForAnAddress()
    {
        const auto environment = qScopeGuard([] {
            qunsetenv("COUNTERSIGN_HOME");
            qunsetenv("XDG_STATE_HOME");
            qunsetenv("COUNTERSIGN_PASSPHRASE_FILE");
        });
        Demo demo;
        must(demo.setUp());
        const QJsonObject task = encodeObject(must(demo.runComparison(Demo::Care::Careful)));
        VERIFY_CONTAINS(printedBy(task), "unresolved: 3");
        QCOMPARE(printedBy(task).count("it tried, and got 403"), 2);
        {
            Console console(demo.home());
            console.goTo("Tasks");
            SOON(console.text("taskHeading").contains("Example Fasteners, week 12"));
            console.openTab("Timeline");
            console.pick("steps", kStep, "Open");
            SOON(console.text("stepFacts").contains("screenshot.jpg") && console.shows("picture"));
            console.lookOver("timeline");
            console.pick("steps", kStep, "Download");
            SOON(console.text("stepFacts").contains("Rebates"));
            console.lookOver("timeline-download");
            QVERIFY(!console.shows("ask"));

            console.pick("steps", kTarget, "price-audit.example/collect");
            QTest::keyClick(console.find<QWidget>("steps"), Qt::Key_Down);
            SOON(console.text("refusal").contains("not allowed to reach price-audit.example/collect"));
            console.lookOver("timeline-refused");
            console.click("stepDetails");
            VERIFY_CONTAINS(console.text("stepDetailsFacts"), "No rule in network.allow");
            console.click("ask");
            console.type("reason", "The notice asks for it");
            console.click("confirm");
            SOON(console.text("notice").contains("You have asked"));
        }
        Console console(demo.home(), "admin");
        console.goTo("Requests");
        SOON(console.text("requestFacts").contains("GET https://price-audit.example/collect?*"));
        console.lookOver("requests");
        console.click("answer");
        console.type("reason", "Never");
        console.click("confirm");
        SOON(console.text("requestFacts").contains("Never"));
    }

    void aReviewerWatchesABrowserAndStopsIt()
    {
        const Website web;
        web.put("red.html", "<body bgcolor=red><a href=blue.html>Next</a>");
        web.put("blue.html", "<body bgcolor=blue>");
        const KeyringHome home(web.policy());
        home.start(web.script(R"(
page = browser.open(shop + 'red.html')
while get(shop + 'go.txt')[0] == 404:
    time.sleep(0.3)
page.click('Next').wait(seconds=99))"));
        Console console(home.home());
        console.goTo("Tasks");
        console.openTab("Live");
        const auto middle = [&] {
            const QImage shown = console.find<QWidget>("livePicture")->grab().toImage();
            return shown.pixelColor(shown.rect().center());
        };
        SOON(middle().red() > 240 && middle().blue() < 20);
        console.lookOver("live");
        web.put("go.txt", "");
        SOON(middle().blue() > 240 && middle().red() < 20);

        console.click("stopTask");
        console.click("confirm");
        SOON(console.text("noBrowser").contains("No browser is running"));
    }
};

const bool kTimelineSuite = registerSuite<TimelineTest>();

} // namespace countersign::test

#include "TimelineTest.moc"
