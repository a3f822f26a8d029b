#include "Console.h"
#include "demo/FailureScenarios.h"
#include "support/Sets.h"
#include "widgets/Screen.h"

#include <QApplication>

namespace countersign::test {

/// The Sent screen.
class SentTest : public QObject {
    Q_OBJECT

    static DeliveryView approve(const KeyringHome& home, const QString& title, const FileContents& files)
    {
        Caller agent = home.agent();
        TaskRequest request{.policy = "plain",
                            .scriptPath = home.write("task.py", codeWriting(files).toUtf8())};
        request.title = title;
        Caller owner = home.owner();
        QStringList ids;
        for (const ArtifactView& file : must(awaitTask(owner, must(startTask(agent, request)))).artifacts)
            ids << file.id;
        const ReviewSet set = must(reviewSet(owner, ids));
        return must(relayApproval(owner, must(set.approval(owner, must(set.offer()), 10min, {}))));
    }

    static FileContents pack(const QByteArray& quarter)
    {
        return {{"notes.md", "See [the suppliers](suppliers.txt) for " + quarter + ".\n"},
                {"summary.txt", "Spend rose in " + quarter + ".\n"},
                {"suppliers.txt", "Example Fasteners, " + quarter + '\n'}};
    }

private slots:
    void aSetIsOneEntryAndALinkFindsItByAnyOfItsFiles()
    {
        const KeyringHome home;
        Caller owner = home.owner();
        must(applyPolicy(owner, home.policyText(takingSets(home))));
        Console console(home.home(), "owner", ui::Place::Sent);
        SOON(console.find<QWidget>("deliveries")
                 ->accessibleDescription()
                 .startsWith("Nothing has been sent yet"));
        console.lookOver("sent-empty");

        const DeliveryView set = approve(home, "Quarterly spend pack", pack("the first quarter"));
        approve(home, "Weekly price check", {{"report.csv", kReport}});
        SOON(console.column("deliveries", 0) == QStringList({"✓ Verified", "✓ Verified"}));
        QCOMPARE(console.column("deliveries", 1),
                 (QStringList{"Weekly price check", "Quarterly spend pack"}));
        QCOMPARE(console.column("deliveries", 2), (QStringList{"report.csv", "A set of 3 files"}));
        console.pick("deliveries", 1, "Weekly");

        auto* screen = console.window.findChild<ui::Screen*>("deliveriesScreen");
        screen->open(set.artifacts().last());
        SOON(console.text("deliveryTitle") == "Quarterly spend pack");
        const QString shown = console.text("deliveryFacts");
        for (const QString& part :
             {home.path("inbox/Quarterly spend pack 2"), QString("notes.md"), QString("suppliers.txt")})
            VERIFY_CONTAINS(shown, part);
        QVERIFY(!shown.contains(set.id));
        console.lookOver("sent-set");
        console.click("showIds");
        VERIFY_CONTAINS(console.text("deliveryFacts"), set.id);
        console.lookOver("sent-ids");

        screen->open("del-0");
        SOON(console.text("notice").contains("There is no"));
        QCOMPARE(console.text("deliveryTitle"), "Quarterly spend pack");
    }

    void aHeldSetIsUndoneAsAWhole()
    {
        const KeyringHome home;
        Caller owner = home.owner();
        must(applyPolicy(owner, home.policyText(takingSets(home, "hold = '5m'"))));
        Console console(home.home(), "owner", ui::Place::Sent);
        approve(home, "Quarterly spend pack", pack("the second quarter"));
        SOON(console.text("held").contains("A set of 3 files leaves in "));
        SOON(console.text("deliveryFacts").contains("Leaves in "));
        console.lookOver("sent-held");
        console.click("revoke");
        console.lookOver("sent-revoke");
        console.press(Qt::Key_Escape);
        SOON(!QApplication::activeModalWidget());
        console.click("undo");
        SOON(console.column("deliveries", 0) == QStringList{"Cancelled"});
        QVERIFY(filesBelow(home.path("inbox")).isEmpty());
    }

    void aLinkCanAskForALookAtAnUncertainDelivery()
    {
        Demo demo;
        must(demo.setUp());
        const DeliveryView uncertain = must(sendToSilentReceiver(demo));
        Console console(demo.home(), "owner", ui::Place::Sent);
        SOON(console.shows("markLost"));
        console.lookOver("sent-uncertain");
        emit console.window.findChild<ui::Screen*>("deliveriesScreen")
            ->wanted({ui::Place::Sent, uncertain.id, "lookAgain"});
        SOON(console.column("deliveries", 0) == QStringList{"✓ Verified"});
    }
};

const bool kSentSuite = registerSuite<SentTest>();

} // namespace countersign::test

#include "SentTest.moc"
