#include "Console.h"
#include "keyring/Keychain.h"

#include <QJsonDocument>
#include <QLineEdit>
#include <QtTest/qtest_widgets.h>

namespace countersign::test {

/// Set-up, keys, and the screens beside the review queue.
class WindowTest : public QObject {
    Q_OBJECT

private slots:
    void someoneWhoWorksAloneSetsUpRunsATaskAndApprovesIt()
    {
        const Sandpit pit;
        Console console(pit.home());
        console.type("name", "two words");
        console.type("tenant", "purchasing");
        console.choose("starters", "alone");
        console.type("folder", pit.path("inbox"));
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "cannot name a person");
        console.lookOver("setup");
        console.type("name", "buyer");
        console.click("confirm");

        console.goTo("Tasks");
        QVERIFY(KeyStore(pit.home()).placeOf("buyer") == KeyPlace::Keyring);
        console.click("newTask");
        console.choose("policy", "Confidential summary");
        console.type("script",
                     pit.write("count.py",
                               "import pandas\npandas.read_csv('inputs/costs.csv').groupby('category').size()"
                               ".to_excel('outputs/summary.xlsx')\nprint('Counted')"));
        console.type("input.costs", pit.write("costs.csv", "part,category,cost\n"));
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "line 1: the header has no column \"contract\"");
        console.lookOver("new-task");
        pit.write("costs.csv", resourceFile("demo/costs.csv"));
        console.click("confirm");
        SOON(console.text("taskPrinted").contains("Counted"));
        console.lookOver("tasks");

        console.goTo("Review");
        SOON(console.column("preview", 0).contains("Fasteners"));
        console.chooseFromMenu("More", "Code");
        SOON(console.text("code").contains("groupby"));
        console.click("approve");
        console.click("confirm");
        SOON(pit.inbox().contains("summary.xlsx"));
    }

    void aPassphraseFileIsAChoiceAndIsAskedFor()
    {
        const Sandpit pit;
        {
            const Console console(pit.home());
            console.type("name", "buyer");
            console.type("tenant", "purchasing");
            console.choose("keyPlace", "passphrase");
            console.choose("starters", "None");
            console.type("passphrase", "a good passphrase");
            console.click("confirm");
            VERIFY_CONTAINS(console.text("problem"), "differ");
            console.type("passphraseAgain", "a good passphrase");
            console.click("confirm");
            console.goTo("Tasks");
            SOON(console.find<QWidget>("newTask")->accessibleDescription().contains("No policy lists you"));
        }
        Console console(pit.home(), {});
        console.type("passphrase", "a wrong passphrase");
        console.click("confirm");
        VERIFY_CONTAINS(console.text("problem"), "does not open");
        console.lookOver("unlock");
        console.type("passphrase", "a good passphrase");
        console.click("confirm");
        SOON(console.find<QWidget>("account")->accessibleDescription().contains("operator"));
    }

    void aKeyThatTheKeyringLostOrSwappedIsNeverReplaced()
    {
        const KeyringHome site;
        const KeyStore keys(site.home());
        const QByteArray file = must(readSmallFile(site.home().file("keys/analyst.json"), kMiB));
        const QString entry = QJsonDocument::fromJson(file)["keyring_entry"].toString();
        QVERIFY(!file.contains(must(keys.unlock("analyst")).seed().toBase64()));

        must(keychain::write(entry, SigningKey::generate().seed(), {}));
        VERIFY_CONTAINS(messageOf(keys.unlock("analyst")), "not the one");
        must(keychain::remove(entry, {}));
        VERIFY_CONTAINS(Console(site.home()).text("problem"), "Cannot unlock");
        QCOMPARE(codeOf(keys.create("analyst", KeyPlace::Keyring)), "conflict");
    }

    void actingAsAnotherPersonStartsAfresh()
    {
        const KeyringHome site({.identity = "reviewers = ['analyst']"});
        site.report();
        const Console console(site.home());
        SOON(console.column("queue", 0).size() == 1);
        console.chooseFromMenu("Act as", "owner");
        SOON(console.window.windowTitle() == "Countersign: owner");
        console.goTo("Review");
        SOON(console.text("noFile").contains("You are up to date"));
        QVERIFY(!console.shows("preview"));
    }

    void aRunningTaskCanBeStopped()
    {
        const KeyringHome site;
        const Console console(site.home(), "owner");
        console.goTo("Tasks");
        console.click("newTask");
        console.type("script", site.write("wait.sh", "sleep 250"));
        console.click("confirm");
        console.click("stopTask");
        console.click("confirm");
        SOON(console.column("tasks", 0).value(0).startsWith("A small report, Stopped"));
    }

    void theLogIsShownVerifiedAndExported()
    {
        const KeyringHome site;
        site.report();
        Console console(site.home());
        console.goTo("Audit");
        SOON(console.column("audit", 1).value(0) == "The file passed its checks.");
        console.click("verify");
        SOON(console.text("notice").contains("The log is intact"));
        console.lookOver("audit");

        const qsizetype entries = console.column("audit", 0).size();
        console.invoke(Qt::CTRL | Qt::Key_E);
        console.saveAs(site.path("inbox/log.jsonl"));
        QCOMPARE(site.inbox().value("log.jsonl").count('\n'), entries);
    }
};

const bool kWindowSuite = registerSuite<WindowTest>();

} // namespace countersign::test

#include "WindowTest.moc"
