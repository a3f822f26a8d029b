#include "demo/FailureScenarios.h"
#include "operations/Witness.h"
#include "platform/File.h"
#include "ui/Console.h"

#include <QAbstractItemView>
#include <QAction>
#include <QApplication>

namespace countersign::test {

/// Change sets, holds, uncertain deliveries, the kill switch, evidence and backups, in the real window.
class ControlTest : public QObject {
    Q_OBJECT

    static void chooseFromMenu(const Console& console, const QString& text)
    {
        const auto actions = console.window.findChildren<QAction*>();
        (*std::ranges::find(actions, text, &QAction::text))->trigger();
    }

private slots:
    void cleanup()
    {
        for (const char* name : {"COUNTERSIGN_HOME", "COUNTERSIGN_PASSPHRASE_FILE", "XDG_STATE_HOME"})
            qunsetenv(name);
    }

    void anAnalystProposesPricesThinksAgainAndThenAppliesThem()
    {
        Demo demo;
        must(demo.setUp());
        must(demo.runComparison(Demo::Care::Careful));
        Console console(demo.home());
        console.pick("toDecide", 0, "00558");
        console.invoke(Qt::Key_A);
        console.click("propose");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "Row 1 has no supplier_value");
        console.press(Qt::Key_Escape);
        console.invoke(QKeySequence::Undo);
        console.invoke(Qt::SHIFT | Qt::Key_A);
        SOON(console.text("propose") == "Propose 8 changes…");
        console.click("propose");
        console.lookOver("propose");
        console.click("confirm");
        SOON(console.text("title").startsWith("Changes from")
             && console.text("summary").contains("new-prices.csv")
             && console.column("preview", 2).value(0) == "15.30");
        console.lookOver("change-set");

        for (const bool undoes : {true, false}) {
            console.click("approve");
            VERIFY_CONTAINS(console.text("sentence"), "Apply the 8 rows of new-prices.csv");
            console.lookOver("approve-changes");
            console.click("confirm");
            SOON(console.text("held").contains("new-prices.csv leaves in 0:0"));
            if (undoes) {
                console.lookOver("held");
                console.click("undo");
                SOON(!console.shows("held"));
                console.pick("queue", 0, "new-prices.csv");
                SOON(console.text("title").startsWith("Changes from"));
            }
        }
        console.goTo("Sent");
        QTRY_COMPARE_WITH_TIMEOUT(console.column("deliveries", 0).join(' '), "✓ Verified Cancelled", 30'000);

        console.pick("deliveries", 0, "Verified");
        console.lookOver("sent-changes");
        console.click("proposeReverse");
        console.lookOver("propose-reverse");
        console.confirm();
        console.click("showResult");
        SOON(console.column("preview", 1).value(7) == "15.30");
        QVERIFY(console.text("title").startsWith("Reverse of"));
        console.lookOver("reverse");
        console.click("approve");
        VERIFY_CONTAINS(console.text("sentence"), "Apply the 8 rows of");
    }

    void aSilentReceiverIsReconciledAndLeavesAReceiptAndAStory()
    {
        Demo demo;
        must(demo.setUp());
        QCOMPARE(must(sendToSilentReceiver(demo)).state, DeliveryState::Uncertain);
        Console console(demo.home(), "owner");
        console.goTo("Sent");
        SOON(console.text("deliveryFacts").contains("It was silent for 1 second"));
        console.lookOver("uncertain");
        console.click("lookAgain");
        SOON(console.text("deliveryFacts").contains("Verified"));
        console.click("receipt");
        console.saveAs(demo.file("receipt.json"));
        console.click("testDestination");
        SOON(console.find<QWidget>("effect")->property("count").toInt() > 0);
        console.choose("effect", "erp");
        console.lookOver("test-destination");
        console.click("confirm");
        SOON(console.text("notice").contains("The table prices has these columns"));

        console.click("story");
        SOON(console.column("audit", 1)
                 .value(console.column("audit", 1).size() - 1)
                 .startsWith("pricing-agent asked for a task"));
        console.lookOver("story");
        console.choose("auditKind", "Deliveries");
        QTRY_COMPARE(console.column("audit", 1).join(' '),
                     "The delivery was read back from the receiver. The delivery's outcome became uncertain. "
                     "The approvals were checked again, and sending began.");
        console.invoke(Qt::CTRL | Qt::Key_E);
        console.saveAs(demo.file("shown.jsonl"));
        QCOMPARE(must(readSmallFile(demo.file("shown.jsonl"), kMiB)).count('\n'), 3);

        must(writePrivateFile(demo.file("order.csv"), "sku,quantity\n00410,12\n"));
        console.invoke(QKeySequence::Open);
        console.type("receipt", demo.file("receipt.json"));
        console.type("file", demo.file("order.csv"));
        console.click("confirm");
        SOON(console.text("notice").contains("analyst approved these bytes"));
    }

    void aFailedDeliveryIsTriedAgain()
    {
        const KeyringHome home;
        home.report();
        QDir().rmdir(home.path("inbox"));
        Console console(home.home());
        console.click("approve");
        console.click("confirm");
        SOON(console.text("notice").contains("Nothing was sent"));
        QDir().mkdir(home.path("inbox"));
        console.goTo("Sent");
        console.click("retry");
        SOON(home.inbox().contains("report.csv"));
    }

    void theKillSwitchAndAHoldAreAtHand()
    {
        const KeyringHome home;
        home.report();
        Console console(home.home(), "owner");
        console.click("hold");
        console.type("reason", "An inquiry");
        console.click("confirm");
        SOON(console.about().contains("Kept from erasure, by owner"));

        console.click("pause");
        console.choose("scope", "tenant");
        console.type("reason", "<b>A drill</b>");
        console.lookOver("pause");
        console.click("confirm");
        SOON(console.text("paused").contains("owner has paused the tenant acme. Reason: <b>A drill</b>"));
        SOON(console.text("whyNot").contains("is paused"));
        console.lookOver("paused");
        console.click("resume");
        console.click("confirm");
        SOON(!console.shows("paused") && console.isEnabled("approve"));
    }

    void removingARoleVoidsAHeldApproval()
    {
        const KeyringHome home({.effect = "hold = '10m'"});
        home.report();
        Console console(home.home(), "owner");
        console.click("approve");
        console.click("confirm");
        SOON(console.shows("held") && !QApplication::activeModalWidget());
        console.goTo("People");
        console.pick("people", 0, "owner");
        console.click("change");
        QTest::keyClick(console.find<QWidget>("role.analyst"), Qt::Key_Space);
        console.lookOver("remove-role");
        console.click("confirm");
        SOON(!console.shows("held"));
        console.goTo("Sent");
        SOON(console.column("deliveries", 0) == QStringList{"Cancelled"});
    }

    void anOperatorIsRemindedUntilTheRecoveryKeyIsSaved()
    {
        const KeyringHome home;
        Console console(home.home(), "owner", ui::Place::Home);
        SOON(console.shows("recovery"));
        chooseFromMenu(console, "&Save the recovery key…");
        console.type("folder", home.path("backups"));
        console.lookOver("recovery-key");
        console.click("confirm");
        SOON(!console.shows("recovery") && console.text("notice").contains("The recovery key is in"));
        QCOMPARE(QDir(home.path("backups")).entryList({"countersign-recovery-*.txt"}).size(), 1);
    }

    void aPauseAndAStopSayWhatTheyWillEnd()
    {
        const KeyringHome home;
        const QString task = home.start("import time; time.sleep(600)");
        Console console(home.home(), "owner");
        SOON(console.isEnabled("pause"));
        console.click("pause");
        SOON(console.text("ends").contains("This ends 1 script."));
        console.lookOver("pause-ends");
        console.click("cancel");
        console.goTo("Tasks");
        SOON(console.isEnabled("stopTask"));
        console.click("stopTask");
        VERIFY_CONTAINS(console.text("consequence"), "quarantined as incomplete");
        console.lookOver("stop-task");
        console.click("confirm");
        SOON(must(home.owner().call("task.get", {{"id", task}})).value("state") == "failed");
    }

    void aRestoredLogRaisesTheAlarm()
    {
        const KeyringHome home;
        must(makePrivateFolder(home.path("backups")));
        Console console(home.home(), "owner");
        SOON(console.isEnabled("pause"));
        chooseFromMenu(console, "&Back up…");
        console.type("folder", home.path("backups"));
        console.click("confirm");
        SOON(console.text("notice").contains("The backup is in"));
        for (int task = 0; task < 2; ++task)
            home.report();
        SOON(must(Witness(home.home()).checkpoint())
             == must(home.owner().call("audit.head")).value("checkpoint").toString());
        QVERIFY(!console.shows("logAlarm"));

        chooseFromMenu(console, "&Restore…");
        console.type("folder", QDir(home.path("backups")).entryInfoList({"countersign-*"}).at(0).filePath());
        console.lookOver("restore");
        console.click("confirm");
        SOON(console.text("logAlarm").contains("cut short"));
        console.lookOver("alarm");
        console.click("acceptLog");
        console.click("confirm");
        SOON(!console.shows("logAlarm"));
    }
};

const bool kControlSuite = registerSuite<ControlTest>();

} // namespace countersign::test

#include "ControlTest.moc"
