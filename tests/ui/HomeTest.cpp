#include "Console.h"
#include "demo/Demo.h"
#include "demo/FailureScenarios.h"
#include "operations/Review.h"

#include <QPushButton>

namespace countersign::test {

/// Home, and the way from the first window to the first delivery.
class HomeTest : public QObject {
    Q_OBJECT

    static QString focusedButton(const Console& console)
    {
        const auto* button = qobject_cast<QPushButton*>(console.window.focusWidget());
        return button ? button->text() : QString();
    }

    static void clickRow(const Console& console, const QString& list, const QString& words)
    {
        SOON(console.text(list).contains(words));
        const auto buttons = console.find<QWidget>(list)->findChildren<QPushButton*>();
        const auto found = std::ranges::find_if(
            buttons, [&](const QPushButton* button) { return button->accessibleName().contains(words); });
        QVERIFY2(found != buttons.end(), qPrintable(words));
        (*found)->click();
    }

private slots:
    void cleanup()
    {
        for (const char* name : {"COUNTERSIGN_HOME", "COUNTERSIGN_PASSPHRASE_FILE", "XDG_STATE_HOME"})
            qunsetenv(name);
    }

    void aNewcomerReachesTheirFirstDeliveryByKeyboardAlone()
    {
        const Sandpit pit;
        Console console(pit.home());
        console.lookOver("setup-empty");
        console.write("The Buyer");
        console.tabTo("name", "buyer");
        console.tabTo("tenant", "Central purchasing");
        console.tabTo("folder", pit.path("inbox"));
        console.press(Qt::Key_Return);

        SOON(focusedButton(console) == "Run the sample…");
        QCOMPARE(console.text("title"), "Central purchasing");
        SOON(console.text("account").contains("The Buyer")
             || console.find<QWidget>("account")->accessibleName().contains("The Buyer"));
        console.lookOver("home-first");
        console.press(Qt::Key_Space);
        SOON(console.shows("consequence"));
        console.lookOver("sample");
        console.confirm();

        SOON(focusedButton(console) == "Review");
        console.lookOver("home-sample-waits");
        console.press(Qt::Key_Space);
        SOON(console.column("preview", 0).contains("Fasteners"));
        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.confirm();
        SOON(pit.inbox().contains("costs-by-category.csv"));

        console.press(Qt::ALT | Qt::Key_Home);
        SOON(console.text("step").contains("It is at " + pit.path("inbox/costs-by-category.csv")));
        QCOMPARE(console.text("sentFigure"), "1 was sent this week");
        console.lookOver("home-first-delivery");
        console.press(Qt::CTRL | Qt::Key_1);
        console.press(Qt::ALT | Qt::Key_Home);
        SOON(console.shows("lately") && !console.shows("gettingStarted"));

        // The rule is as it was.
        Client buyer = must(Client::openAs(pit.home(), must(unlockIdentity(KeyStore(pit.home()), "buyer"))));
        const TaskView own = must(
            awaitTask(buyer, must(submitFile(buyer, "simple-report", {}, pit.write("own.csv", kReport)))));
        QCOMPARE(codeOf(must(Review::fetch(buyer, own.artifacts.at(0).id)).offer()), "approval.own_request");
    }

    void eachRowLeadsToWhatItNames()
    {
        Demo demo;
        must(demo.setUp());
        QCOMPARE(must(sendToSilentReceiver(demo)).state, DeliveryState::Uncertain);
        must(demo.runComparison(Demo::Care::Careful));
        must(demo.runSummary());
        Console console(demo.home(), "owner", ui::Place::Home);
        console.click("hideGettingStarted");
        QCOMPARE(console.text("uncertainFigure"), "1 may or may not have arrived");
        QCOMPARE(console.text("quarantinedFigure"), "1 is quarantined");
        VERIFY_CONTAINS(console.text("waitingFigure"), "1 waits on you");
        VERIFY_CONTAINS(console.text("decisions"), "rows proven");
        VERIFY_CONTAINS(console.text("causes"), "Hidden sheet 1 held · 1 waiting");
        VERIFY_CONTAINS(console.find<QWidget>("week")->accessibleDescription(), "0 sent, 1 held.");
        console.lookOver("home");

        clickRow(console, "decisions", "is quarantined");
        SOON(console.shows("quarantineScreen"));
        console.goTo("Home");
        clickRow(console, "decisions", "may not have arrived");
        SOON(console.shows("deliveriesScreen"));
        console.click("lookAgain");
        console.goTo("Home");
        SOON(console.text("lately").contains("Sent order.csv"));
        QCOMPARE(console.text("uncertainFigure"), "0 may or may not have arrived");
        console.lookOver("home-sent");
        console.click("startTask");
        SOON(console.shows("dialogTitle") && console.text("dialogTitle") == "New task");
    }

    void whatIsAlwaysReleasedOffersAnException()
    {
        const KeyringHome site;
        Caller owner = site.owner();
        for (const char* sum : {"1+1", "2+2"}) {
            const QString id = site.report(QString("item,value\\nbolt,=%1\\n").arg(sum))["id"].toString();
            must(submitVerdict(owner, must(Review::fetchForVerdict(owner, id)), Action::Release, "A sum"));
        }
        Console console(site.home(), "owner", ui::Place::Home);
        SOON(console.text("causes").contains("2 held, and all 2 were released"));
        console.click("causesAction");
        console.tabTo("reason", "Sums are expected");
        console.lookOver("home-exception");
        console.confirm();
        clickRow(console, "decisions", "asks for an exception");
        SOON(console.shows("requestsScreen"));
    }

    void someoneWhoIsRemovedIsToldWhyHomeIsEmpty()
    {
        const KeyringHome site;
        Caller owner = site.owner();
        must(removePerson(owner, {"analyst", "acme"}));
        Console console(site.home(), "analyst", ui::Place::Home);
        SOON(console.text("empty").contains("Home could not be loaded"));
        QVERIFY(console.shows("emptyAction") && !console.shows("decisions"));
        console.lookOver("home-failed");
    }
};

const bool kHomeSuite = registerSuite<HomeTest>();

} // namespace countersign::test

#include "HomeTest.moc"
