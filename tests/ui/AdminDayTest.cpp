#include "operations/Audit.h"
#include "ui/Console.h"

#include <QPlainTextEdit>

namespace countersign::test {

/// An administrator's day, by keyboard alone.
class AdminDayTest : public QObject {
    Q_OBJECT

    static QString toml(const Console& console)
    {
        return console.window.findChild<QPlainTextEdit*>("toml")->toPlainText();
    }
    static QString inForce(const KeyringHome& site, const QString& name = "plain")
    {
        return must(site.owner().call("policy.get", {{"name", name}})).value("text").toString();
    }

    static void beginEditing(Console& console)
    {
        console.find<QWidget>("places");
        console.press(Qt::CTRL | Qt::Key_7);
        console.invoke(Qt::CTRL | Qt::Key_E);
    }

    static void apply(Console& console)
    {
        console.invoke(Qt::CTRL | Qt::Key_Return);
        SOON(console.text("consequence").contains("ider"));
        console.confirm();
    }

private slots:
    void aPolicyForANewKindOfReportIsWrittenTriedAppliedAndUsed()
    {
        const KeyringHome site;
        const QString sample = site.write("stock.csv", "Part;On hand;Counted\nbolt;5;2030-01-31\n");
        Console console(site.home(), "owner");
        console.find<QWidget>("places");
        console.press(Qt::CTRL | Qt::Key_7);
        SOON(console.text("worksheet").contains("Enforced by"));
        console.lookOver("policies");
        console.invoke(QKeySequence::New);
        console.write("Pub");
        console.tabTo("name", "stock");
        console.tabTo("folder", site.path("inbox"));
        console.tabTo("alone");
        console.press(Qt::Key_Space);
        console.lookOver("new-policy");
        console.confirm();
        console.tabTo("purpose.result", "What we have in stock");
        VERIFY_CONTAINS(toml(console), "requester_may_approve = true");

        console.invoke(Qt::ALT | Qt::Key_3);
        console.tabTo("execution.timeout", "soon");
        VERIFY_CONTAINS(console.text("execution.timeout problem"), "must be a duration");
        VERIFY_CONTAINS(console.text("errors"), "execution.timeout");
        QVERIFY(!console.isEnabled("apply"));
        console.lookOver("editor-error");
        console.tabTo("execution.timeout", "2m");
        console.invoke(Qt::ALT | Qt::Key_6);
        console.tabTo("artifacts.notes.file", "stock.csv");
        console.invoke(QKeySequence::Open);
        console.write(sample);
        console.confirm();
        VERIFY_CONTAINS(toml(console), R"({ name = "On hand", type = "number" },)");
        console.tabTo("artifacts.notes.columns");
        console.press(Qt::Key_Right);
        console.press(Qt::Key_Right);
        console.press(Qt::Key_Space);
        VERIFY_CONTAINS(toml(console), R"({ name = "Part", required = true },)");
        console.press(Qt::Key_Right);
        console.write("bolt, \"nut, small\"\n");
        SOON(toml(console).contains(R"(one_of = ["bolt", "nut, small"])"));
        console.lookOver("editor");
        console.invoke(Qt::ALT | Qt::Key_7);
        console.tabTo("effects.inbox.requester_may_approve");
        console.press(Qt::Key_Space);
        SOON(toml(console).contains("requester_may_approve = false"));
        console.press(Qt::Key_Space);
        console.lookOver("editor-effects");
        VERIFY_CONTAINS(toml(console), "# List the sites that it may read.");

        console.invoke(Qt::CTRL | Qt::Key_T);
        console.write("https://en.wikipedia.org/w/index.php\n");
        SOON(console.text("trial").contains("would be refused")
             && console.text("trial").contains("network.allow"));
        console.tabTo("trialFile", sample);
        console.invoke(Qt::CTRL | Qt::Key_F);
        SOON(console.text("trial").contains("would pass its checks"));
        console.lookOver("editor-try");

        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.tabTo("acknowledge");
        console.tabTo("confirm");
        console.press(Qt::Key_Space);
        VERIFY_CONTAINS(console.text("problem"), "Accept each gap");
        console.lookOver("apply");
        console.tabTo("acknowledge");
        console.press(Qt::Key_Space);
        console.confirm();
        SOON(console.text("worksheet").contains("What we have in stock") && console.shows("policies"));
        QCOMPARE(must(site.owner().list(ListAudit{auditQuery("policy.applied stock")}))
                     .at(0)
                     .fields.value("gaps_acknowledged"),
                 true);

        for (const char* name : {"sheet.md", "sheet.pdf"}) {
            console.invoke(Qt::CTRL | Qt::Key_P);
            console.saveAs(site.path(name));
        }
        VERIFY_CONTAINS(must(readSmallFile(site.path("sheet.md"), kMiB)),
                        "**Gap, left to the host's kernel:**");
        QVERIFY(must(readSmallFile(site.path("sheet.pdf"), kMiB)).startsWith("%PDF"));

        console.press(Qt::CTRL | Qt::Key_4);
        console.invoke(QKeySequence::Open);
        console.write(sample);
        console.tabTo("policy");
        console.write("stock");
        console.confirm();
        console.press(Qt::CTRL | Qt::Key_1);
        console.invoke(Qt::CTRL | Qt::Key_Return);
        console.confirm();
        SOON(site.inbox().contains("stock.csv"));
    }

    void theFormFollowsTheTextAndTheDraftOutlastsTheConsole()
    {
        const KeyringHome site;
        {
            Console console(site.home(), "owner");
            beginEditing(console);
            console.invoke(Qt::ALT | Qt::Key_8);
            console.invoke(Qt::Key_F6);
            console.press(Qt::CTRL | Qt::Key_End);
            console.write("[failure");
            QVERIFY(!console.isEnabled("failure.retries"));
            console.lookOver("editor-unreadable");
            console.write("]\nretries = 3 # Their site is slow\n");
            QCOMPARE(console.text("failure.retries"), "3");
            console.invoke(Qt::ALT | Qt::Key_2);
            console.lookOver("editor-no-inputs");
            console.invoke(QKeySequence::New);
            console.write("parts\n");
            console.tabTo("inputs.parts.source", site.home().file("log.key"));
            SOON(console.text("inputs.parts.source problem").contains("own home"));
            console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_Delete);
            QVERIFY(!toml(console).contains("parts"));
        }
        Console console(site.home(), "owner");
        console.find<QWidget>("places");
        console.press(Qt::CTRL | Qt::Key_7);
        console.invoke(Qt::ALT | Qt::Key_8);
        console.tabTo("failure.retries", "2");
        apply(console);
        VERIFY_CONTAINS(inForce(site), "retries = 2 # Their site is slow");
    }

    void twoEditsAtOnceAreMergedAndOneIsRolledBack()
    {
        const KeyringHome site;
        site.report();
        Console console(site.home(), "owner");
        beginEditing(console);
        console.invoke(Qt::ALT | Qt::Key_4);
        console.tabTo("identity.requesters", "owner");
        console.invoke(Qt::CTRL | Qt::Key_T);
        console.invoke(Qt::CTRL | Qt::Key_R);
        SOON(console.text("trial").contains("agent is not a requester"));
        Caller other = site.owner();
        must(applyPolicy(other, site.policyText({.effect = "requester_may_approve = true"})));
        SOON(console.text("conflict").contains("has applied version 2") && !console.isEnabled("apply"));
        console.lookOver("editor-conflict");
        console.invoke(Qt::CTRL | Qt::Key_G);
        apply(console);
        QVERIFY(inForce(site).contains("requesters = [\"owner\"]")
                && inForce(site).contains("requester_may_approve"));
        // The history can arrive before the policy itself, and a rollback from a stale version is refused.
        SOON(console.shows("policies") && console.text("worksheet").contains("asked for by owner."));

        console.press(Qt::CTRL | Qt::Key_PageDown);
        console.press(Qt::CTRL | Qt::Key_PageDown);
        SOON(console.column("history", 0) == QStringList({"3", "2", "1"}));
        console.press(Qt::Key_Home);
        console.press(Qt::Key_Down);
        SOON(console.text("versionChanges").contains("can now approve their own"));
        console.lookOver("history");
        console.press(Qt::Key_Down);
        console.invoke(Qt::CTRL | Qt::Key_B);
        SOON(console.text("consequence").contains("agent can now ask"));
        console.lookOver("roll-back");
        console.confirm();
        QCOMPARE(inForce(site), site.policyText());
    }

    void aRefusedAddressIsAllowedFromItsRequest()
    {
        const KeyringHome site;
        const QJsonObject task = site.run("import requests; requests.get('http://shop.example/list?page=2')");
        const QJsonValue step = must(site.owner().list("step.list", {{"task", task["task"]}})).at(0);
        must(site.owner().call("ask.file", {{"step", step["id"]}, {"reason", "The list moved"}}));
        Console console(site.home(), "owner");
        console.find<QWidget>("places");
        console.press(Qt::CTRL | Qt::Key_7);
        console.press(Qt::CTRL | Qt::Key_PageUp);
        SOON(console.text("requestFacts").contains("The list moved"));
        console.lookOver("policy-requests");
        console.invoke(Qt::CTRL | Qt::Key_Return);
        QCOMPARE(console.text("network.allow"), "GET http://shop.example/list?*");
        apply(console);
        SOON(must(site.owner().list("ask.list")).at(0)["answer"] == "Version 2 of the policy allows it.");
    }

    void peopleAgentsSecretsAndTenantsAreManaged()
    {
        const KeyringHome site;
        const KeyStore keys(site.home());
        Console console(site.home(), "owner");
        console.find<QWidget>("places");
        console.press(Qt::CTRL | Qt::Key_8);
        console.invoke(QKeySequence::New);
        console.write("bo");
        console.tabTo("role.security");
        console.press(Qt::Key_Space);
        console.lookOver("add-person");
        console.confirm();
        SOON(console.column("people", 0) == QStringList({"analyst", "bo", "owner"}));
        console.pick("people", 0, "bo");
        console.click("showKey");
        VERIFY_CONTAINS(console.text("fingerprint"), must(keys.publicKey("bo")).fingerprint());
        console.pick("people", 0, "bo");
        console.press(Qt::Key_End);
        console.lookOver("people");
        console.invoke(Qt::CTRL | Qt::Key_E);
        console.tabTo("role.admin");
        console.press(Qt::Key_Space);
        console.tabTo("confirm");
        console.press(Qt::Key_Space);
        SOON(console.text("problem").contains("last administrator"));
        console.lookOver("last-administrator");
        console.press(Qt::Key_Escape);
        console.press(Qt::Key_Up);
        console.invoke(QKeySequence::Delete);
        console.lookOver("remove-person");
        console.confirm();
        SOON(console.column("people", 0).size() == 2);

        console.press(Qt::CTRL | Qt::Key_PageDown);
        console.invoke(QKeySequence::New);
        console.write("counter");
        console.confirm();
        const QString token = console.text("token").section('=', 1);
        VERIFY_CONTAINS(console.text("mcpConfiguration"), token);
        console.lookOver("token");
        console.confirm();
        QCOMPARE(must(Client::openAs(site.home(), {.token = token})).profile().name, "counter");
        console.press(Qt::CTRL | Qt::Key_PageDown);
        console.lookOver("secrets-empty");
        console.invoke(QKeySequence::New);
        console.write("erp");
        console.tabTo("value", "a long enough secret");
        console.lookOver("add-secret");
        console.confirm();
        SOON(console.column("secrets", 0) == QStringList{"erp"});
        console.press(Qt::CTRL | Qt::Key_PageDown);
        console.invoke(Qt::CTRL | Qt::Key_E);
        console.write(site.path("inbox"));
        console.lookOver("grant-folders");
        console.confirm();
        SOON(console.column("tenants", 1) == QStringList{site.path("inbox")});

        // Replacing one's own key ends with the new one unlocked.
        const PublicKey old = must(keys.publicKey("owner"));
        console.press(Qt::CTRL | Qt::Key_PageDown);
        console.press(Qt::Key_End);
        console.invoke(Qt::CTRL | Qt::SHIFT | Qt::Key_K);
        console.lookOver("replace-key");
        console.confirm();
        SOON(console.shows("queue")
             && console.find<QWidget>("account")->accessibleDescription().contains("operator"));
        QVERIFY(must(keys.publicKey("owner")) != old && !console.shows("connection"));
    }
};

const bool kAdminDaySuite = registerSuite<AdminDayTest>();

} // namespace countersign::test

#include "AdminDayTest.moc"
