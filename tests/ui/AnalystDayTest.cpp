#include "demo/Demo.h"
#include "ui/Console.h"

#include <QAction>
#include <QApplication>
#include <QClipboard>
#include <QGuiApplication>

namespace countersign::test {

/// An analyst's day and a security officer's, by keyboard alone.
class AnalystDayTest : public QObject {
    Q_OBJECT

    static constexpr const char* kPrices
        = "item,ours,theirs,status\\n007,10,10,match\\nnut,2,2.5,differs\\ngear,100,40,differs\\npin,5,,"
          "unresolved\\nrod,8,9,match\\n";

private slots:
    void cleanup()
    {
        for (const char* name : {"COUNTERSIGN_HOME", "COUNTERSIGN_PASSPHRASE_FILE", "XDG_STATE_HOME"})
            qunsetenv(name);
    }

    void aReportIsStudiedReturnedAnsweredAndApproved()
    {
        const KeyringHome site({.columns = kComparedColumns});
        const QString first = site.report(kPrices)["id"].toString();
        Console console(site.home());
        SOON(console.column("toDecide", 0) == QStringList({"rod", "pin", "gear", "nut", "007"}));
        console.openTab("All rows 5");
        SOON(console.column("preview", 4) == QStringList({"0%", "+25.0%", "-60.0%", "", "+12.5%"}));
        QCOMPARE(console.text("counts"), "! Unresolved 1 ✕ Contradictory 1 Differs 2 Match 2");
        QVERIFY(console.shows("spread"));
        console.tabTo("preview");
        console.invoke(Qt::CTRL | Qt::Key_S);
        SOON(console.column("preview", 0) == QStringList({"007", "gear", "nut", "pin", "rod"}));
        console.press(Qt::SHIFT | Qt::Key_Right);
        console.press(QKeySequence::Copy);
        SOON(QGuiApplication::clipboard()->text() == "007\t10");
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_F);
        console.write("UNRES\n");
        SOON(console.find<QAbstractItemView>("preview")->currentIndex().data() == "unresolved");
        console.press(Qt::Key_Escape);
        console.invoke(Qt::Key_Q);
        console.write("Ask them by phone\n");
        console.invoke(Qt::CTRL | Qt::Key_L);
        console.write("ours>theirs");
        SOON(console.text("shownRows").contains("cannot compare two columns"));
        console.invoke(Qt::CTRL | Qt::Key_L);
        console.press(Qt::Key_Delete);
        console.press(Qt::Key_Return);
        console.invoke(Qt::CTRL | Qt::Key_G);
        console.invoke(Qt::CTRL | Qt::Key_G);
        SOON(console.column("preview", 0) == QStringList{"rod"});
        console.invoke(Qt::Key_Q);
        console.write("8 is not 9");
        console.lookOver("comment");
        console.press(Qt::Key_Return);
        console.lookOver("discrepancies-filtered");

        console.invoke(Qt::CTRL | Qt::Key_Return);
        VERIFY_CONTAINS(console.text("unseen"), "Your filter shows 1 of its 5 rows. All of them are sent.");
        VERIFY_CONTAINS(console.text("unseen"), "contradicts the values in 1 row");
        console.lookOver("approve-filtered");
        console.press(Qt::Key_Escape);
        console.invoke(Qt::CTRL | Qt::Key_B);
        VERIFY_CONTAINS(console.text("queries"), "8 is not 9");
        console.write("Two rows need work");
        console.lookOver("return");
        console.confirm();
        SOON(console.column("queue", 0).isEmpty());
        const QJsonValue comments
            = must(site.owner().call("artifact.get", {{"id", first}})).value("decisions")[0]["comments"];
        QCOMPARE(fromJsonArray<RowComment>(comments),
                 (std::vector<RowComment>{{1, 4, "row 4 (pin)", "Ask them by phone"},
                                          {1, 5, "row 5 (rod)", "8 is not 9"}}));

        site.run(QString("open('outputs/report.csv', 'w').write('%1cog,1,1,match\\n')")
                     .arg(QString(kPrices).replace("9,match", "9,differs").remove("pin,5,,unresolved\\n")),
                 first);
        SOON(console.text("comments").contains("8 is not 9"));
        console.invoke(Qt::CTRL | Qt::Key_I);
        SOON(console.column("changes", 0) == QStringList({"rod", "cog", "pin"}));
        QCOMPARE(console.column("changes", 3).value(0), "match → differs");
        console.lookOver("changes");
        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.confirm();
        SOON(site.inbox().value("report.csv").contains("cog"));
        console.press(Qt::CTRL | Qt::Key_3);
        SOON(console.column("deliveries", 0) == QStringList{"✓ Verified"});
    }

    void aRowsEvidenceIsOneKeyAway()
    {
        Demo demo;
        must(demo.setUp());
        must(demo.runSummary());
        must(demo.runComparison(Demo::Care::Careful));
        Console console(demo.home());
        SOON(console.column("toDecide", 0).contains("00743"));
        console.lookOver("to-decide");
        console.invoke(Qt::Key_F6);
        const QString product = "00743";
        const auto* grid = console.find<QAbstractItemView>("toDecide");
        for (int step = 0; step < 12 && grid->currentIndex().data() != product; ++step)
            console.press(Qt::Key_Down);
        SOON(console.shows("theirPage") && console.shows("wholePage"));
        VERIFY_CONTAINS(console.text("evidencePane"), "Your inventory row 11");
        console.lookOver("discrepancies");
        console.press(Qt::Key_Return);
        SOON(console.text("evidence").contains("Fetched today"));
        VERIFY_CONTAINS(console.text("evidence"), "Sku: " + product);
        SOON(console.shows("markedPage"));
        console.lookOver("evidence");

        console.press(Qt::ALT | Qt::Key_C);
        SOON(console.text("evidenceCode").contains("def judge"));
        console.press(Qt::ALT | Qt::Key_B);
        SOON(console.text("evidenceShared").contains("unresolved: 3"));
        console.press(Qt::Key_Escape);
        console.invoke(Qt::CTRL | Qt::Key_L);
        console.write("status=unresolved");
        SOON(console.text("shownRows").contains("Showing 3 of "));
    }

    void aPersonAnswersTheirOwnReturnedFile()
    {
        const KeyringHome site({.more = "[artifacts.notes]\nfile = '*.txt'"});
        Caller owner = site.owner();
        const QString id
            = encodeObject(
                  must(awaitTask(owner, must(submitFile(owner, "plain", {},
                                                        site.write("notes.txt", "one\ntwo\nthree\n"))))))
                  .value("artifacts")[0]["id"]
                  .toString();
        must(submitVerdict(owner, must(Review::fetch(owner, id)), Action::Return, "Line two is wrong"));
        Console console(site.home(), "owner");
        SOON(console.text("comments").contains("Line two is wrong"));
        console.lookOver("returned");
        console.invoke(QKeySequence::New);
        console.write(site.write("notes.txt", "one\n2\nthree\n"));
        console.confirm();
        console.press(Qt::CTRL | Qt::Key_1);
        SOON(console.about().contains("Supersedes") && console.column("preview", 0).contains("2"));
        console.invoke(Qt::CTRL | Qt::Key_I);
        SOON(console.column("changes", 0) == QStringList({"one", "two", "2", "three"}));
        console.lookOver("changes-text");
    }

    void securityStaffTriageAndPause()
    {
        const KeyringHome site;
        Caller owner = site.owner();
        must(enrolPerson(owner, {"guard", "acme", {"security"}}, KeyStore(site.home()), KeyPlace::Keyring));
        site.report("item,value\\nnut,1\\nbolt,=1+1\\n");
        site.run("open('outputs/stray.txt', 'w').write('a')");
        site.run("open('outputs/other.txt', 'w').write('b')");
        Console console(site.home(), "guard", ui::Place::Quarantine);
        SOON(console.shows("release") && console.column("queue", 0).size() == 3);
        console.invoke(Qt::CTRL | Qt::Key_J);
        console.invoke(Qt::CTRL | Qt::Key_J);
        SOON(console.text("header").contains("stray.txt"));
        console.invoke(Qt::CTRL | Qt::Key_Delete);
        console.press(Qt::Key_Down);
        console.confirm();
        SOON(console.column("queue", 0).size() == 2);
        console.invoke(QKeySequence::Find);
        console.write("formula\n");
        SOON(console.text("header").contains("report.csv") && console.column("queue", 0).size() == 1
             && console.column("preview", 0).contains("bolt"));
        console.invoke(Qt::Key_F8);
        SOON(console.find<QAbstractItemView>("preview")->currentIndex().data() == "=1+1");
        console.press(QKeySequence::Copy);
        SOON(QGuiApplication::clipboard()->text() == "'=1+1");
        console.lookOver("quarantine-search");
        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.write("It is only a sum");
        console.confirm();
        SOON(console.text("notice").contains("You released report.csv"));
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_P);
        console.confirm();
        SOON(console.text("paused").contains("guard has paused"));
        console.press(Qt::CTRL | Qt::Key_9);
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_V);
        SOON(console.text("notice").contains("The log is intact"));
    }
};

const bool kAnalystDaySuite = registerSuite<AnalystDayTest>();

} // namespace countersign::test

#include "AnalystDayTest.moc"
