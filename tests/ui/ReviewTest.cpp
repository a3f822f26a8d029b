#include "Console.h"
#include "models/ListModel.h"
#include "preview/RowModel.h"

#include <QAbstractItemModelTester>
#include <QApplication>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// The real console, a real executor and a real keyring.
class ReviewTest : public QObject {
    Q_OBJECT

private slots:
    void aReportGoesFromTheQueueToADeliveredFile()
    {
        const KeyringHome site;
        Console console(site.home());
        SOON(console.text("noFile").contains("You are up to date"));
        console.lookOver("review-empty");

        const QJsonObject artifact = site.report();
        SOON(console.column("preview", 1) == QStringList{"-1.50"});
        VERIFY_CONTAINS(console.about(), "✓ No spreadsheet formulas");
        QVERIFY(!console.shows("checks"));
        console.lookOver("review");

        SOON(console.isEnabled("approve"));
        QTest::keyClick(console.find<QWidget>("queue"), Qt::Key_Return, Qt::ControlModifier);
        console.choose("validity", "1 minute");
        QCOMPARE(console.text("sentence"),
                 QString("Send report.csv to %1.").arg(site.path("inbox/report.csv")));
        QVERIFY(!console.shows("signed"));
        console.lookOver("approve");

        for (const char* next : {"cancel", "confirm", "showSigned"}) {
            QWidget* dialog = QApplication::activeModalWidget();
            QTest::keyClick(dialog->focusWidget(), Qt::Key_Return);
            QTest::keyClick(dialog->focusWidget(), Qt::Key_Tab);
            QCOMPARE(dialog->focusWidget()->objectName(), next);
            QVERIFY(console.shows("sentence") && !console.shows("progress"));
        }
        console.click("showSigned");
        VERIFY_CONTAINS(
            console.text("signed"),
            QString("Send report.csv (22 bytes, SHA-256 %1…) to file://%2, once, within 1 minute.")
                .arg(artifact["sha256"].toString().left(12), site.path("inbox/report.csv")));
        console.lookOver("approve-in-full");
        console.click("confirm");
        SOON(console.text("notice").contains("Delivered report.csv"));
        QCOMPARE(site.inbox(), (QMap<QString, QByteArray>{{"report.csv", kReport}}));
        SOON(console.column("queue", 0).isEmpty());

        console.goTo("Sent");
        SOON(console.column("deliveries", 0) == QStringList{"✓ Verified"});
        QCOMPARE(console.column("deliveries", 2), QStringList{"report.csv"});
        console.lookOver("deliveries");
    }

    void aQuarantinedReportSaysWhyAndCanOnlyBeRejected()
    {
        const KeyringHome site;
        const QJsonObject artifact = site.report("item,value\\n<b>bold</b>,1\\na\\u202eb,=1+1\\n");
        Console console(site.home());
        SOON(console.column("preview", 0) == QStringList({"<b>bold</b>", "a⟨U+202E⟩b"}));
        QVERIFY(!console.isEnabled("approve"));
        VERIFY_CONTAINS(console.text("whyNot"), "quarantined");
        console.click("goToRow");
        QCOMPARE(console.find<QAbstractItemView>("preview")->currentIndex().row(), 1);
        console.lookOver("review-quarantined");

        console.click("reject");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "Give a reason");
        console.type("reason", "It holds a formula");
        console.lookOver("reject");
        console.click("confirm");
        SOON(console.column("queue", 0).isEmpty());
        QCOMPARE(must(site.owner().call("artifact.get", {{"id", artifact["id"]}})).value("state"),
                 "rejected");
    }

    void whatChangedBehindAnOpenDialogIsRefused()
    {
        const KeyringHome site;
        site.report();
        Console console(site.home());
        console.click("approve");
        const QString sentence = console.text("sentence");
        Caller owner = site.owner();
        must(applyPolicy(owner, site.policyText().replace("/inbox", "")));
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "The policy changed");
        QCOMPARE(console.text("sentence"), sentence);
        QVERIFY(site.inbox().isEmpty() && !QFile::exists(site.path("report.csv")));
    }

    void twoConsolesAgreeAndOutliveTheExecutor()
    {
        const KeyringHome site;
        site.report();
        Console first(site.home(), "owner");
        SOON(first.column("queue", 0).size() == 1);
        site.killExecutor();
        VERIFY_CONTAINS(first.text("connection"), "Not connected");
        QVERIFY(!first.isEnabled("approve"));
        first.lookOver("disconnected");

        Console second(site.home()); // This starts an executor.
        SOON(!first.shows("connection") && first.isEnabled("approve"));
        second.click("approve");
        second.click("confirm");
        SOON(site.inbox().size() == 1 && !QApplication::activeModalWidget());
        SOON(first.column("queue", 0).isEmpty());
    }

    void aDeliveredFileCanBeOpenedAndSentToASecondPlace()
    {
        const Sandpit archive;
        const KeyringHome site({.more = QString("[effects.archive]\nartifacts = ['report']\nto = 'file://%1'")
                                            .arg(archive.path("inbox"))});
        site.report("Prices\\nitem,value\\nbolt,1\\n");
        const Console console(site.home());
        console.click("approve");
        VERIFY_CONTAINS(console.text("unseen"), "1 title row");
        console.click("confirm");
        SOON(console.text("notice").contains("Delivered"));
        site.report();

        console.goTo("Sent");
        console.click("openFile");
        SOON(console.text("aboveHeader") == "Prices");
        console.click("approve");
        VERIFY_CONTAINS(console.text("sentence"), archive.path("inbox"));
        console.click("confirm");
        SOON(archive.inbox().size() == 1);
        QCOMPARE(archive.inbox(), site.inbox());
    }

    void aHeldDeliveryCanBeRevoked()
    {
        const KeyringHome site({.effect = "hold = '10m'"});
        site.report();
        Console console(site.home());
        console.click("approve");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("held"), "report.csv leaves in ");
        console.goTo("Sent");
        console.click("revoke");
        console.type("reason", "Wrong month");
        console.click("confirm");
        SOON(console.column("deliveries", 0) == QStringList{"Cancelled"});
        QVERIFY(site.inbox().isEmpty());
    }

    void theQueueKeepsItsPlaceAndALongReportIsPaged()
    {
        const KeyringHome site;
        site.run("open('outputs/report.csv', 'w').write('item,value\\n' + ''.join(f'item {n},{n}\\n' for n "
                 "in range(60000)))");
        Console console(site.home());
        auto* preview = console.find<QAbstractItemView>("preview");
        const QAbstractItemModelTester rowTester(preview->model());
        const QAbstractItemModelTester queueTester(console.window.findChild<ui::ListModel*>());
        QTest::keyClick(preview, Qt::Key_Down);
        QTest::keyClick(preview, Qt::Key_End, Qt::ControlModifier);
        SOON(preview->currentIndex().data() == "59999");

        site.run("open('outputs/notes.txt', 'w').write('hello')");
        SOON(console.column("queue", 0).size() == 2);
        VERIFY_CONTAINS(console.text("header"), "report.csv");
        QCOMPARE(preview->currentIndex().data(), "59999");

        console.type("search", "NOTES");
        SOON(console.text("header").contains("notes.txt"));
        SOON(console.column("preview", 0) == QStringList{"hello"});
    }
};

const bool kReviewSuite = registerSuite<ReviewTest>();

} // namespace countersign::test

#include "ReviewTest.moc"
