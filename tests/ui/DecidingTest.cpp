#include "Console.h"
#include "keyring/KeyStore.h"
#include "operations/Marks.h"
#include "support/PriceReport.h"

#include <QApplication>
#include <QContextMenuEvent>
#include <QMenu>
#include <QTableView>

namespace countersign::test {

/// The table for deciding, and the evidence under it.
class DecidingTest : public QObject {
    Q_OBJECT

    static constexpr int kEvidence = 6;
    static constexpr int kDecision = 7;

    /// Counts every key that reaches the console, but for what is typed as a note.
    struct CountedKeys {
        Console& console;
        int count = 0;

        void press(const QKeySequence& keys)
        {
            ++count;
            console.press(keys);
        }
    };

    static QString decisionsIn(const Console& console)
    {
        return console.column("toDecide", kDecision).join(',');
    }

    static QString reportOn(const KeyringHome& site, int rows = 120)
    {
        Caller agent = site.agent();
        return runPriceReport(site, agent, rows);
    }

private slots:
    void aProvenReportWithThreeQueriesIsReturnedWithinFifteenKeys()
    {
        const KeyringHome site(pricePolicy());
        const QString id = reportOn(site);
        Console console(site.home());
        SOON(console.column("toDecide", 0)
             == QStringList({"P-102", "P-105", "P-103", "P-107", "P-101", "P-108", "P-104"}));
        QCOMPARE(console.currentTab(), "To decide 7");
        QCOMPARE(console.column("toDecide", 4).mid(2),
                 QStringList({"+12.0%", "+15.0%", "+5.0%", "−10.0%", "+8.4%"}));
        QCOMPARE(console.column("toDecide", 5),
                 QStringList({"", "+96", "+2,340", "+1,176", "+876", "−534", "+258"}));
        QCOMPARE(console.column("toDecide", kEvidence).mid(0, 3),
                 QStringList({"! Unresolved", "! Not in the source", "✓ Proven"}));
        QCOMPARE(console.text("atStake"), "+€4,212 a year over 6 changes");
        VERIFY_CONTAINS(console.text("needYou"), "2 need you");
        SOON(console.text("ourPlace") == "row 3");
        console.lookOver("decide-first");

        CountedKeys keys{console};
        keys.press(Qt::Key_Q);
        console.write("Ask for a quote");
        console.lookOver("decide-note");
        keys.press(Qt::Key_Return);
        keys.press(Qt::Key_Q);
        keys.press(Qt::Key_Return);
        SOON(console.text("ourPlace") == "row 4" && console.shows("theirRecord"));
        QCOMPARE(console.column("ourRecord", 1), QStringList({"P-103", "Hex bolt M8 x 40", "10.80", "1800"}));
        console.lookOver("decide");
        keys.press(Qt::Key_Q);
        console.write("Up by 12%?");
        keys.press(Qt::Key_Return);
        keys.press(Qt::SHIFT | Qt::Key_A);
        SOON(decisionsIn(console) == "Queried,Queried,Queried,Accepted,Accepted,Accepted,Accepted");
        console.lookOver("decide-done");
        keys.press(Qt::CTRL | Qt::Key_B);
        VERIFY_CONTAINS(
            console.text("queries"),
            "Row 2 (P-102) Ask for a quote Row 3 (P-103) Up by 12%? Row 5 (P-105) Please check this row.");
        keys.press(Qt::Key_Down);
        console.lookOver("decide-return");
        for (int tabs = 0; tabs < 5 && !console.find<QWidget>("confirm")->hasFocus(); ++tabs)
            keys.press(Qt::Key_Tab);
        keys.press(Qt::Key_Space);

        const auto told = [&] { return must(site.agent().call("artifact.get", {{"id", id}})); };
        SOON(told().value("state") == "returned");
        QVERIFY2(keys.count <= 15, qPrintable(QString::number(keys.count)));
        qInfo("It took %d keys.", keys.count);
        QCOMPARE(fromJsonArray<RowComment>(told().value("decisions")[0]["comments"]),
                 (std::vector<RowComment>{{1, 2, "row 2 (P-102)", "Ask for a quote"},
                                          {1, 3, "row 3 (P-103)", "Up by 12%?"},
                                          {1, 5, "row 5 (P-105)", usualQuery()}}));
    }

    void marksAreUndoneKeptAndProposed()
    {
        const KeyringHome site(pricePolicy());
        const QString id = reportOn(site);
        {
            Console console(site.home());
            SOON(console.column("toDecide", 0).size() == 7);
            console.invoke(Qt::Key_S);
            console.press(Qt::Key_Down);
            console.press(Qt::SHIFT | Qt::Key_Down);
            console.press(Qt::Key_A);
            console.press(Qt::Key_A);
            QCOMPARE(decisionsIn(console), "Skipped,,Accepted,Accepted,Accepted,,");
            console.press(Qt::CTRL | Qt::Key_Z);
            QCOMPARE(console.find<QTableView>("toDecide")->currentIndex().row(), 4);
            console.press(Qt::Key_Q);
            console.write(QString(RowComment::kMaxChars + 1, 'x') + '\n');
            VERIFY_CONTAINS(console.text("notice"), "300 characters at most");
            console.press(Qt::Key_Escape);
            QCOMPARE(decisionsIn(console), "Skipped,,Accepted,Accepted,,,");
            Client analyst = must(
                Client::openAs(site.home(), {"analyst", must(KeyStore(site.home()).unlock("analyst"))}));
            SOON(must(analyst.ask(ListMarks{id})).marks.size() == 3
                 && !must(fetchMarks(analyst, id)).find(0, 0));
            QCOMPARE(must(site.owner().ask(ListMarks{id})).marks, MarkedRows());
        }
        site.killExecutor();
        Console console(site.home());
        SOON(decisionsIn(console) == "Skipped,,Accepted,Accepted,,,");
        console.openTab("All rows 120");
        SOON(console.column("preview", 0).value(0) == "P-101");
        QCOMPARE(console.column("preview", 6).mid(0, 2), QStringList({"differs", "unresolved"}));
        QCOMPARE(console.find<QTableView>("preview")->model()->headerData(2, Qt::Vertical), "3 (accepted)");
        console.lookOver("decide-all-rows");
        QCOMPARE(console.text("propose"), "Propose 2 changes…");
        console.click("propose");
        VERIFY_CONTAINS(console.text("sentence"), "for the 2 rows that you accepted");
        console.lookOver("decide-propose");
        console.confirm();
        SOON(console.column("preview", 0) == QStringList({"P-103", "P-107"}));
    }

    void aSelectionBeyondWhatHasComeIsMarkedOrRefusedWhole()
    {
        const KeyringHome site({.columns = kComparedColumns});
        site.run("open('outputs/report.csv', 'w').write('item,ours,theirs,status\\n' + ''.join("
                 "f'p{n},1,{n + 2},differs\\n' for n in range(900)))");
        Console console(site.home());
        const QAbstractItemModel* rows = console.find<QTableView>("toDecide")->model();
        SOON(rows->index(0, 0).data() == "p899");
        QStringList headings;
        for (int column = 0; column < rows->columnCount(); ++column)
            headings << rows->headerData(column, Qt::Horizontal).toString();
        QCOMPARE(headings.join(", "), "Item, Ours, Theirs, Change, Difference, Evidence, Your decision");
        console.invoke(Qt::Key_F6);
        console.press(QKeySequence::SelectAll);
        console.press(Qt::Key_Q);
        SOON(console.text("notice").contains("A return can query 40 rows at most"));
        QCOMPARE(rows->index(0, rows->columnCount() - 1).data(), "");
        console.press(Qt::Key_S);
        SOON(rows->index(899, rows->columnCount() - 1).data() == "Skipped");

        console.invoke(Qt::CTRL | Qt::Key_L);
        console.write("p77\n");
        SOON(console.text("shownRows") == "Showing 11 of 900 rows.");
        console.lookOver("decide-filtered");
        QContextMenuEvent menuKey(QContextMenuEvent::Keyboard, QPoint(), QPoint());
        QApplication::sendEvent(console.find<QWidget>("toDecide"), &menuKey);
        SOON(QApplication::activePopupWidget());
        QVERIFY(std::ranges::count(QApplication::activePopupWidget()->actions(), "Query the row…\tQ",
                                   &QAction::text)
                == 1);
        console.lookOver("decide-menu");
        QApplication::activePopupWidget()->close();
    }

    void aReportWithNothingToDecideOpensOnAllItsRows()
    {
        const KeyringHome site(pricePolicy());
        const TaskRequest task = writePriceTask(site);
        site.write("inventory.csv", "sku,agreed_price\nP-1,2.10\n");
        site.write("supplier.csv", "item,net_price\nP-1,2.10\n");
        site.write("task.py",
                   "open('outputs/report.csv', 'w').write('product,description,ours_EUR,theirs_EUR,"
                   "packs_a_year,status\\nP-1,Tie,2.10,2.10,9,match\\n')");
        Caller agent = site.agent();
        must(awaitTask(agent, must(startTask(agent, task))));
        Console console(site.home());
        SOON(console.column("preview", 0) == QStringList{"P-1"});
        QCOMPARE(console.currentTab(), "All rows 1");
        QVERIFY(!console.shows("atStake") && !console.shows("needYou") && !console.shows("cell"));
    }
};

const bool kDecidingSuite = registerSuite<DecidingTest>();

} // namespace countersign::test

#include "DecidingTest.moc"
