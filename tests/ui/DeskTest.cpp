#include "Console.h"
#include "review/ApprovalDialog.h"
#include "theme/ButtonLook.h"
#include "window/Workspace.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QDir>
#include <QKeyEvent>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// The queue's entries, what counts as seen, and signing a task's files once.
class DeskTest : public QObject {
    Q_OBJECT

    static constexpr const char* kFiveFiles
        = "from PIL import Image\n"
          "Image.new('RGB', (600, 300), '#4a6fa5').save('outputs/chart.png')\n"
          "open('outputs/notes.md', 'w').write('# Spend\\n\\n![](chart.png)')\n"
          "open('outputs/report.csv', 'w').write('item,value\\nbolt,2\\n')\n"
          "open('outputs/spend.csv', 'w').write('group,spend\\nBolts,196000\\n')\n"
          "open('outputs/summary.txt', 'w').write('Spend rose.')\n";
    static constexpr QKeyCombination kApprove = Qt::CTRL | Qt::Key_Return;

    static void sendEveryFile(const KeyringHome& site, PolicyParts parts = {})
    {
        Client owner = site.owner();
        parts.more = "[artifacts.any]\nfile = '*'";
        must(applyPolicy(owner, site.policyText(parts).replace("[\"report\"]", "['report', 'any']")));
    }

    static QStringList deliveredSet(const KeyringHome& site)
    {
        const QFileInfoList folders
            = QDir(site.path("inbox")).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot);
        return folders.size() == 1 ? QDir(folders.front().filePath()).entryList(QDir::Files) : QStringList();
    }

    static bool hasSeen(const Console& console, const QString& name)
    {
        return console.column("queue", 0).filter(name).value(0).endsWith(", seen");
    }

    static void lookAtEach(Console& console, const QStringList& names)
    {
        for (const QString& name : names) {
            SOON(hasSeen(console, name));
            if (name == names.last())
                return;
            QCOMPARE(console.text("approve"), "Next unseen file");
            console.invoke(kApprove);
            QVERIFY(!QApplication::activeModalWidget());
        }
    }

private slots:
    void fiveFilesAreSignedOnceByKeyboardAlone()
    {
        const KeyringHome site;
        sendEveryFile(site);
        site.report();
        const QJsonObject task = site.run(kFiveFiles);
        Console console(site.home());
        SOON(console.column("queue", 0).size() == 6 && ui::hintOf(console.find<QWidget>("goReview")) == "2");
        const QStringList names{"chart.png", "notes.md", "report.csv", "spend.csv", "summary.txt"};
        lookAtEach(console, names.first(2));
        console.lookOver("set");
        QVERIFY(!hasSeen(console, "report.csv")); // Though it has been read ahead.
        lookAtEach(console, names.mid(1));

        QCOMPARE(console.text("approve"), "Approve 5 files…");
        console.invoke(kApprove);
        VERIFY_CONTAINS(console.text("sentence"), "Send 5 files together to " + site.path("inbox/"));
        QVERIFY(!console.shows("unseen"));
        console.lookOver("approve-set");
        QTest::qWait(ui::ApprovalDialog::kPauseBeforeKeys.count() + 50);
        console.press(kApprove);
        SOON(console.text("notice").contains("Delivered 5 files"));
        QCOMPARE(deliveredSet(site), names);
        SOON(console.column("queue", 0).size() == 1);
        QSet<QString> deliveries;
        for (const QJsonValue file : task["artifacts"].toArray())
            deliveries << must(site.owner().call("artifact.get", {{"id", file["id"]}}))
                              .value("deliveries")[0]["id"]
                              .toString();
        QCOMPARE(deliveries.size(), 1);
    }

    void aFileIsLeftOutOrApprovedAloneAndAHeldOneIsMentioned()
    {
        const KeyringHome site;
        sendEveryFile(site);
        site.run("for name in 'abcd': open(f'outputs/{name}.txt', 'w').write(name)\n"
                 "open('outputs/report.csv', 'w').write('item,value\\na,=1+1\\n')");
        Console console(site.home());
        SOON(hasSeen(console, "a.txt") && ui::hintOf(console.find<QWidget>("goReview")) == "1");
        VERIFY_CONTAINS(console.text("whyNot"), "Another file of this task is quarantined.");
        console.click("approveAlone");
        VERIFY_CONTAINS(console.text("unseen"), "This leaves out 3 waiting files");
        console.confirm();
        SOON(site.inbox().keys() == QStringList{"a.txt"} && hasSeen(console, "b.txt"));
        console.click("leaveOut");
        lookAtEach(console, {"b.txt", "c.txt", "d.txt"});
        console.lookOver("set-left-out");
        QCOMPARE(console.text("approve"), "Approve 2 files…");
        console.invoke(kApprove);
        VERIFY_CONTAINS(console.text("unseen"), "Another file of this task is quarantined.");
        console.confirm();
        SOON(deliveredSet(site) == QStringList({"c.txt", "d.txt"}));
    }

    void aCopyTakesItsOriginalsPlaceInTheSet()
    {
        const KeyringHome site(
            {.more = "[artifacts.any]\nfile = '*'\n[effects.any]\nartifacts = ['any']\nto = 'file:///tmp'"});
        site.run("open('outputs/a.csv', 'w').write('a,b\\n1,2\\n'); open('outputs/b.csv', "
                 "'w').write('a,b\\n=1+1,2\\n')");
        Console console(site.home(), "owner", ui::Place::Quarantine);
        console.click("copyWithout");
        SOON(console.shows("whyNot") && console.text("whyNot").contains("A copy of it has passed"));
        console.goTo("Review");
        SOON(console.column("queue", 0).size() == 3);
        console.pick("queue", 0, "a.csv");
        SOON(console.column("queue", 0).front().endsWith("seen"));
        console.press(Qt::CTRL | Qt::Key_J);
        SOON(console.text("approve") == "Approve 2 files…");
        console.click("approve");
        VERIFY_CONTAINS(console.text("terms"), "The files are a.csv, b.csv.");
        QVERIFY(!console.shows("unseen"));
    }

    void aSecondPersonSignsTheSameSet()
    {
        const KeyringHome site;
        sendEveryFile(site, {.effect = "approvals = 2"});
        site.run("for name in 'ab': open(f'outputs/{name}.txt', 'w').write(name)");
        for (const QString person : {"owner", "analyst"}) {
            QVERIFY(deliveredSet(site).isEmpty());
            Console console(site.home(), person);
            lookAtEach(console, {"a.txt", "b.txt"});
            QCOMPARE(console.column("queue", 0).front().contains("1 of 2 signatures"), person == "analyst");
            console.invoke(kApprove);
            console.confirm();
        }
        SOON(deliveredSet(site) == QStringList({"a.txt", "b.txt"}));
    }

    void aDestinationThatTakesNoSetsSaysSo()
    {
        const KeyringHome site;
        sendEveryFile(site, {.to = "https://erp.example/reports"});
        site.run("for name in 'ab': open(f'outputs/{name}.txt', 'w').write(name)");
        Console console(site.home());
        lookAtEach(console, {"a.txt", "b.txt"});
        console.invoke(kApprove);
        VERIFY_CONTAINS(console.text("unseen"), "This signs only b.txt.");
        QVERIFY(console.text("sentence").startsWith("Send b.txt to "));
        console.lookOver("approve-no-sets");
    }

    void heldOrHurriedKeysDoNotSign()
    {
        const KeyringHome site;
        site.report();
        Console console(site.home());
        console.invoke(kApprove);
        QWidget* field = console.find<QWidget>("reason");
        const auto pause = static_cast<int>(ui::ApprovalDialog::kPauseBeforeKeys.count());
        QTest::qWait(pause + 50);
        QKeyEvent held(QEvent::KeyPress, Qt::Key_Return, Qt::ControlModifier, {}, true);
        QApplication::sendEvent(field, &held);
        for (int tap = 0; tap < 20; ++tap) {
            QTest::keyClick(field, Qt::Key_Return, Qt::ControlModifier);
            QVERIFY(!console.shows("progress"));
            QTest::qWait(pause / 14);
        }
        QTest::qWait(pause + 50);
        QVERIFY(site.inbox().isEmpty());
        console.press(kApprove);
        SOON(site.inbox().size() == 1);
    }

    void aTabThatWasOpenedStaysOpened()
    {
        const KeyringHome site;
        site.report("item,value\\nolder,1\\n");
        site.report("item,value\\nnewer,2\\n");
        Console console(site.home());
        SOON(console.column("queue", 0).value(0).endsWith(", seen"));
        console.chooseFromMenu("More", "Findings");
        console.invoke(Qt::CTRL | Qt::Key_J);
        console.invoke(kApprove);
        VERIFY_CONTAINS(console.text("unseen"), "You have not opened its “Table” tab.");
        console.click("cancel");
        QVERIFY(!console.column("queue", 0).value(1).endsWith(", seen"));
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_J);
        console.invoke(kApprove);
        VERIFY_CONTAINS(console.text("sentence"), "report.csv");
        QVERIFY(!console.shows("unseen"));
    }

    void eachFindingIsVisitedEvenWithNoPlace()
    {
        const KeyringHome site;
        site.report("value\\n=1+1\\n");
        Console console(site.home(), "owner", ui::Place::Quarantine);
        SOON(console.shows("preview") && console.shows("checks"));
        QStringList visited;
        for (int press = 0; press < 2; ++press) {
            console.invoke(Qt::Key_F8);
            visited << console.text("currentFinding");
        }
        QCOMPARE(visited.filter("1 · ").size(), 1);
        QCOMPARE(visited.filter("2 · ").size(), 1);
        console.openTab("About");
        console.lookOver("about");
    }

    void aLinkOpensAFileOrATask()
    {
        const KeyringHome site;
        const QJsonObject older = site.report("item,value\\nolder,1\\n");
        const QJsonObject newer = site.report("item,value\\nnewer,2\\n");
        Console console(site.home(), "analyst", ui::Place::Sent);
        SOON(console.shows("account"));
        auto* workspace = console.window.findChild<ui::Workspace*>();
        workspace->open({ui::Place::Review, older["id"].toString()});
        SOON(console.column("preview", 0) == QStringList{"older"}
             && console.find<QAbstractItemView>("queue")->currentIndex().row() == 1);
        workspace->open({ui::Place::Review, newer["task"].toString()});
        SOON(console.column("preview", 0) == QStringList{"newer"});
        workspace->open({ui::Place::Review, "nothing"});
        SOON(console.text("noFile").contains("could not be opened"));
        console.lookOver("review-failed");
    }
};

const bool kDeskSuite = registerSuite<DeskTest>();

} // namespace countersign::test

#include "DeskTest.moc"
