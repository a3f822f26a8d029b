#include "api/Names.h"
#include "api/Policies.h"
#include "operations/Review.h"
#include "operations/Tasks.h"
#include "ui/Console.h"

#include <QApplication>
#include <QListWidget>

namespace countersign::test {

/// The palette, the log and what people are called, in the real window.
class FindTest : public QObject {
    Q_OBJECT

    static QJsonObject titledReport(const KeyringHome& site, const QString& title,
                                    const QString& name = "report.csv")
    {
        Caller agent = site.agent();
        const QString code = QString("open('outputs/%1', 'w').write('item,value\\nbolt,-1.50\\n')").arg(name);
        const QString task = must(startTask(
            agent, {.policy = "plain", .scriptPath = site.write("task.py", code.toUtf8()), .title = title}));
        return encodeObject(must(awaitTask(agent, task))).value("artifacts")[0].toObject();
    }

    static void reject(const KeyringHome& site, const QJsonObject& file)
    {
        Caller owner = site.owner();
        must(submitVerdict(owner, must(Review::fetchForVerdict(owner, file["id"].toString())), Action::Reject,
                           "Out of date"));
    }

    static void search(Console& console, const QString& words)
    {
        console.invoke(Qt::CTRL | Qt::Key_K);
        console.write(words);
    }

    static QString chosen(const Console& console)
    {
        return console.find<QListWidget>("choices")->currentIndex().data().toString();
    }

private slots:
    void thePaletteFindsRecordsAndRunsCommands()
    {
        const KeyringHome site;
        must(site.owner().ask(NamePerson{"analyst", "Price Analyst"}));
        reject(site, titledReport(site, "Supplier prices, week 11"));
        titledReport(site, "Freight prices", "rates.csv");
        titledReport(site, "Supplier prices, week 12");
        Console console(site.home(), "owner");
        SOON(console.isEnabled("approve"));

        search(console, {});
        QVERIFY(console.column("choices", 0).contains("On this screen")
                && console.column("choices", 0).contains("Go to"));
        console.lookOver("palette");
        console.write("price");
        SOON(console.column("choices", 0).contains("Price Analyst"));
        QCOMPARE(console.column("choices", 0).mid(0, 6),
                 (QStringList{"Files", "report.csv", "rates.csv", "report.csv", "Tasks",
                              "Supplier prices, week 12"}));
        console.lookOver("palette-found");
        console.press(Qt::Key_Up);
        QCOMPARE(chosen(console), "Price Analyst");
        console.press(Qt::CTRL | Qt::Key_9); // No key reaches what is beneath.
        QVERIFY(!console.shows("auditScreen"));
        console.press(Qt::Key_Return);
        SOON(console.shows("people") && console.text("recordFacts").contains("Signs as analyst"));

        // Enter may come before the answer does.
        search(console, "week 11\n");
        SOON(console.text("title") == "The story of report.csv");
        QVERIFY(console.column("audit", 1).contains("owner rejected the file."));
        search(console, "rates\n");
        SOON(console.shows("quarantineScreen"));

        search(console, "zebra");
        SOON(console.text("palette").contains("Nothing was found") && !console.shows("choices"));
        console.lookOver("palette-empty");
        console.press(Qt::Key_Escape);
        QVERIFY(!console.shows("palette")
                && console.find<QWidget>("quarantineScreen")->isAncestorOf(QApplication::focusWidget()));

        search(console, "ver log\n");
        SOON(console.text("notice").contains("The log is intact"));
        search(console, "add ag\n");
        SOON(console.text("dialogTitle") == "Add an agent");
        console.press(Qt::Key_Escape);

        must(stopExecutor(site.home()));
        SOON(console.shows("connection"));
        search(console, "zebra");
        SOON(console.text("palette").contains("The search failed"));
        console.lookOver("palette-failed");
    }

    void thePaletteOffersTheRestOfAKind()
    {
        const KeyringHome site;
        site.run("for n in range(7): open(f'outputs/part-{n}.csv', 'w').write('a')");
        Console console(site.home());
        search(console, "part-");
        SOON(console.column("choices", 0).contains("More files"));
        console.pick("choices", 0, "More files");
        SOON(console.column("choices", 0).filter("part-").size() == 7);
        console.press(Qt::CTRL | Qt::Key_H);
        SOON(console.text("title").startsWith("The story of part-"));
    }

    void theLogNamesFilesAndIsNarrowed()
    {
        const KeyringHome site;
        must(site.owner().ask(NamePerson{"owner", "Head of Purchasing"}));
        titledReport(site, "Freight prices", "rates.csv");
        QCOMPARE(codeOf(site.agent().call("tenant.add")), "role.missing");
        reject(site, titledReport(site, "Supplier prices, week 12"));
        Console console(site.home());
        console.goTo("Audit");
        console.pick("audit", 1, "Head of Purchasing rejected the file.");
        QVERIFY(console.column("audit", 2).contains("report.csv · Supplier prices, week 12"));
        console.lookOver("audit-full");
        QVERIFY(!console.shows("rawEntry"));
        console.click("entryDetails");
        VERIFY_CONTAINS(console.text("rawEntry"), "artifact.rejected");
        QVERIFY(!console.text("rawEntry").contains("report.csv"));

        console.invoke(Qt::CTRL | Qt::Key_U);
        SOON(!console.column("audit", 3).isEmpty() && !console.column("audit", 3).contains("agent"));
        QCOMPARE(console.find<QWidget>("auditPerson")->property("currentText"), "Head of Purchasing (owner)");
        console.choose("auditPerson", "analyst");
        QTRY_COMPARE(console.column("audit", 1),
                     QStringList{"analyst was given these roles by Head of Purchasing: analyst."});
        console.choose("auditPerson", "Head");
        console.choose("auditWhen", "These days");
        SOON(console.column("audit", 3).contains("owner"));
        console.lookOver("audit-entry");
        console.click("entryDetails");
        QTest::keyClick(console.find<QWidget>("auditTo"), Qt::Key_Down); // A year earlier.
        SOON(console.text("audit").contains("No entry matches"));
        console.lookOver("audit-empty");
        console.click("emptyAction");
        SOON(console.column("audit", 3).contains("agent"));
        console.pick("audit", 1, "The file was quarantined.");
        console.invoke(Qt::CTRL | Qt::Key_Return);
        SOON(console.shows("quarantineScreen"));
    }

    void aDisplayNameIsGivenAndChanged()
    {
        const KeyringHome site;
        Console console(site.home(), "owner", ui::Place::People);
        console.click("addPerson");
        console.type("name", "clerk");
        console.type("displayName", "Stock Clerk");
        QTest::keyClick(console.find<QWidget>("role.support"), Qt::Key_Space);
        console.confirm();
        console.pick("people", 0, "owner");
        console.invoke(Qt::Key_F2);
        console.write("Stock C1erk");
        console.click("confirm");
        SOON(console.text("problem").contains("someone else's name"));
        console.lookOver("display-name");
        console.type("displayName", "Head of Purchasing");
        console.confirm();
        SOON(console.text("actingAs") == "Head of Purchasing");
        QTRY_COMPARE(console.column("people", 0),
                     (QStringList{"analyst", "Stock Clerk", "Head of Purchasing"}));
        console.lookOver("people-named");
    }

    void aNewAgentIsPutOnAPolicy()
    {
        const KeyringHome site;
        Console console(site.home(), "owner", ui::Place::People);
        console.openTab("Agents");
        console.click("addAgent");
        console.type("name", "pricing");
        SOON(console.find<QWidget>("policy")->property("count") == 2);
        console.choose("policy", "plain");
        console.lookOver("add-agent");
        console.confirm();
        const QString token = console.text("token").section('=', 1);
        console.confirm();
        SOON(console.text("consequence").contains("pricing can now ask for tasks"));
        QVERIFY(must(must(Client::openAs(site.home(), {.token = token})).list(ListPolicies())).empty());
        console.lookOver("agent-on-policy");
        for (QAbstractButton* gap :
             QApplication::activeModalWidget()->findChildren<QAbstractButton*>("acknowledge"))
            gap->setChecked(true);
        console.confirm();
        QVERIFY(
            must(must(Client::openAs(site.home(), {.token = token})).list(ListPolicies())).at(0).mayRequest);

        console.pick("agents", 0, "pricing");
        console.lookOver("agents");
        console.click("putOnPolicy");
        SOON(console.find<QWidget>("policy")->property("count") == 1);
        console.click("confirm");
        SOON(console.text("problem").contains("pricing is on plain already"));
    }
};

const bool kFindSuite = registerSuite<FindTest>();

} // namespace countersign::test

#include "FindTest.moc"
