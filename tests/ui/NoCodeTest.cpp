#include "api/Tasks.h"
#include "operations/Administration.h"
#include "operations/Starters.h"
#include "support/Website.h"
#include "ui/Console.h"

#include <QComboBox>

namespace countersign::test {

class NoCodeTest : public QObject {
    Q_OBJECT

    static void giveTable(const Console& console, const QString& input, const QString& place)
    {
        SOON(console.find<QWidget>(input + ".place")->isActiveWindow());
        QTest::mouseClick(console.find<QWidget>(input + ".place"), Qt::LeftButton);
        console.type(input + ".place", place);
        QTest::keyClick(console.find<QWidget>(input + ".place"), Qt::Key_Tab);
        SOON(console.find<QComboBox>(input + ".key")->count() > 0);
    }

    /// Each row's product, values and evidence.
    static QStringList reportIn(const Console& console)
    {
        QStringList rows = console.column("toDecide", 0);
        for (const int column : {2, 3, 6}) {
            for (qsizetype row = 0; const QString& cell : console.column("toDecide", column))
                rows[row++] += '|' + cell;
        }
        return rows;
    }

private slots:
    void twoMessyFilesGiveTheRightRows()
    {
        const KeyringHome home;
        Client owner = home.owner();
        must(
            applyPolicy(owner, starterPolicy("price-comparison", {"acme", {"analyst"}, home.path("inbox")})));
        const QString ours = home.write(
            "lager.csv",
            QString(
                "Artikel Nr;Name;Marge;Preis\r\n"
                "AB-001;Größe 1;0,4;1.234,50 €\r\nab 002;Mutter;0,3;10,00\r\nAB-003;Scheibe;0,2;5,00\r\n\r\n"
                "AB-004;Doppelt;0,2;1,00\r\nAB-004;Doppelt;0,2;1,10\r\nAB-005;\"Nur; "
                "wir\";0,1;7,25\r\nAB-006;Offen;0,1;3,00\r\n"
                "AB-008;Dollar;0,1;4,00\r\n")
                .toUtf8()
                .replace("€", "\x80")
                .replace("ö", "\xF6")
                .replace("ß", "\xDF"));
        const QString theirs = home.write("supplier.xlsx", makeWorkbook(R"(
sheet = book.create_sheet('List')
for row in [['Price list, spring'], [], ['Description', 'Code', 'Old price', 'Net price'],
            ['Size 1', 'AB001', 1, 1234.5], ['Nut', ' AB-002 ', 1, 10.01], ['Washer', 'AB-003', 1, 'EUR 5.50'],
            ['Twice', 'AB-004', 1, 1], ['Open', 'AB-006', 1, 'on request'], ['New', 'AB-007', 1, 2], ['Dollar', 'AB-008', 1, '$4.00']]:
    sheet.append(row))"));

        Console console(home.home());
        console.goTo("Comparisons");
        SOON(console.text("comparisons").contains("No saved comparisons") && console.shows("emptyAction"));
        console.lookOver("comparisons-empty");
        console.click("emptyAction");
        VERIFY_CONTAINS(console.text("dialogTitle"), "New comparison");
        console.lookOver("compare-empty");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "Choose the inventory file");
        giveTable(console, "inventory", ours);
        QVERIFY(!console.shows("problem"));
        giveTable(console, "supplier", theirs);
        QCOMPARE(console.column("inventory.sample", 1).first(), "Größe 1");
        console.choose("supplier.value", "Net price");
        console.type("saveAs", "Spring");
        console.type("taskTitle", "Spring prices, week 12");
        console.lookOver("compare");
        console.click("showOptions");
        console.choose("matching", "punctuation");
        console.type("currency", "eur");
        console.type("tolerance", "0.01");
        console.lookOver("compare-options");
        console.click("confirm");
        SOON(console.text("taskPrinted").contains("match: 2"));
        VERIFY_CONTAINS(console.text("taskHeading"), "Spring prices, week 12");

        console.goTo("Review");
        // The tolerance that was asked for excuses a cent, so neither match is among them.
        const QStringList expected{"AB-006|3.00||! Unresolved",   "AB-008|4.00|4.00|! Unresolved",
                                   "AB-004|1.00||! Listed again", "AB-004|1.10||! Listed again",
                                   "AB-004||1|! Listed again",    "AB-005|7.25||! Not in their list",
                                   "AB-007||2|! Not in our list", "AB-003|5.00|5.50|✓ Proven"};
        QTRY_COMPARE_WITH_TIMEOUT(reportIn(console).join('\n'), expected.join('\n'), 30'000);
        console.lookOver("compared");

        console.goTo("Comparisons");
        SOON(console.text("theirFacts").contains("Sheet List Identifier Code Value Net price"));
        QVERIFY(!console.isEnabled("schedule"));
        console.lookOver("comparisons");
        console.click("runAgain");
        console.click("showResult");
        SOON(console.column("tasks", 0).size() == 2);
        SOON(console.text("taskHeading").contains("Spring: lager.csv against supplier.xlsx"));

        console.goTo("Comparisons");
        console.click("editComparison");
        SOON(console.shows("supplier.sample") && console.column("supplier.sample", 1).value(0) == "AB001");
        giveTable(console, "supplier", home.write("summer.csv", "net price,code\n6,AB-003\n"));
        SOON(console.column("supplier.sample", 1).value(0) == "AB-003");
        console.lookOver("edit-comparison");
        console.click("showOptions");
        console.choose("inventory.carried", "Name");
        console.click("confirm");
        SOON(console.text("theirFacts").contains("Identifier code Value net price"));
        VERIFY_CONTAINS(console.text("ourFacts"), "Carry along Name");
        QCOMPARE(must(owner.list(ListTasks())).size(), 3);

        console.invoke(QKeySequence::Delete);
        console.lookOver("remove-comparison");
        console.confirm();
        SOON(console.column("comparisons", 0).isEmpty());
    }

    void aPageIsComparedWithASourceOnASchedule()
    {
        const Website web;
        web.put("list.html", "<table><tr><td>Home<td>About</"
                             "table><script>document.write('<table><tr><th>Item<th>Price<tr><td>A1<td>2.50<"
                             "tr><td>A2<td>3</table>')</script>");
        const KeyringHome home;
        QDir().mkdir(home.path("data"));
        const QString source = home.write("data/stock.csv", "sku,price\nA1,2.00\n");
        Client owner = home.owner();
        must(applyPolicy(
            owner,
            starterPolicy("price-comparison", {"acme", {"analyst"}, home.path("inbox")})
                .replace("[inputs.inventory]", "[inputs.inventory]\nsource = '" + source + "'")
                .replace("allow = []",
                         QString("allow = ['GET %1']\nprivate = ['%2']").arg(web.url("/*"), web.pair()))));

        Console console(home.home());
        console.goTo("Tasks");
        console.click("newTask");
        giveTable(console, "supplier", web.url("/list.html"));
        QCOMPARE(console.find<QComboBox>("supplier.sheet")->currentText(), "Table 2, 2 rows");
        console.type("saveAs", "Daily");
        console.click("confirm");
        console.goTo("Review");
        QTRY_COMPARE_WITH_TIMEOUT(reportIn(console),
                                  (QStringList{"A2||3|! Not in our list", "A1|2.00|2.50|✓ Proven"}), 60'000);
        console.openTab("All rows 2");
        SOON(console.column("preview", 5) == QStringList({"differs", "only_theirs"}));
        QCOMPARE(console.column("preview", 6).first(), web.url("/list.html"));

        console.goTo("Comparisons");
        console.click("schedule");
        console.lookOver("schedule");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("notice"), "now runs every day");
        SOON(console.text("timingFacts").contains("Every day") && console.shows("lastRun"));
        console.lookOver("comparisons-scheduled");
        console.click("lastRun");
        SOON(console.text("taskHeading").contains("Daily: "));
        SOON(console.column("tasks", 0).size() == 2); // The preview is not among them.
    }

    void aRefusedAddressCanBeAskedForAndLeavesNoTask()
    {
        const Website web;
        web.put("list.csv", "sku,price\nA1,2.50\n");
        const KeyringHome home;
        Client owner = home.owner();
        const auto allow = [&](const QString& path) {
            must(applyPolicy(owner,
                             starterPolicy("price-comparison", {"acme", {"analyst"}, home.path("inbox")})
                                 .replace("allow = []", QString("allow = ['GET %1']\nprivate = ['%2']")
                                                            .arg(web.url(path), web.pair()))));
        };
        allow("/open/*");
        Console console(home.home());
        console.goTo("Tasks");
        console.click("newTask");
        const auto give = [&](const QString& path) {
            console.tabTo("supplier.place", web.url(path));
            console.press(Qt::Key_Tab);
        };
        give("/open/missing.html");
        const QRect before = console.find<QWidget>("supplier.sheet")->geometry();
        SOON(console.text("supplier.state").contains("404") && console.shows("supplier.retry"));
        console.lookOver("compare-failed");
        QCOMPARE(must(owner.list(ListTasks{.search = "is:preview"})).size(), 1);

        give("/list.csv");
        SOON(console.shows("ask"));
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "Ask for it, or choose another");
        console.lookOver("compare-refused");
        QTRY_COMPARE(console.find<QWidget>("supplier.sheet")->geometry(), before);
        QVERIFY(must(owner.list(ListTasks())).empty());

        console.click("ask");
        console.tabTo("reason", "Their list has moved");
        console.lookOver("ask-address");
        console.confirm();
        SOON(console.text("refusal").contains("You have asked"));
        QCOMPARE(must(owner.list(ListAsks())).at(0).address, "GET " + web.url("/list.csv"));
        allow("/*");
        SOON(console.shows("supplier.sample") && console.column("supplier.sample", 0) == QStringList{"A1"});
    }
};

const bool kNoCodeSuite = registerSuite<NoCodeTest>();

} // namespace countersign::test

#include "NoCodeTest.moc"
