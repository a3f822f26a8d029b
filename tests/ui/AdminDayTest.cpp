#include "findings/MediaTypes.h"
#include "operations/Audit.h"
#include "ui/Console.h"
#include "window/Workspace.h"

#include <QDir>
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
        SOON(console.text("worksheet").contains("report.csv can go to " + site.path("inbox")));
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
        console.tabTo("effects.inbox.approvals", "many");
        VERIFY_CONTAINS(console.text("effects.inbox.approvals problem"), "must be a whole number");
        VERIFY_CONTAINS(console.text("worksheet"), "Destinations: 1 error");
        QVERIFY(!console.isEnabled("apply"));
        console.lookOver("editor-error");
        console.tabTo("effects.inbox.approvals", "1");
        console.invoke(Qt::ALT | Qt::Key_2);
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
        console.invoke(Qt::ALT | Qt::Key_3);
        console.tabTo("effects.inbox.requester_may_approve");
        console.press(Qt::Key_Space);
        SOON(toml(console).contains("requester_may_approve = false"));
        console.press(Qt::Key_Space);
        console.lookOver("editor-destinations");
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
        VERIFY_CONTAINS(console.text("problem"), "Accept each risk");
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
                        "**Risk:** Tasks run in the standard sandbox");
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

    void aPolicyIsChangedByPickingTickingAndPasting()
    {
        const KeyringHome site;
        QVERIFY(QDir().mkpath(site.path("Price lists #2")));
        Caller owner = site.owner();
        must(submitChange(owner, "acme", AddAgent{"pricing-agent"}));
        must(applyPolicy(owner, "# Agreed with purchasing\n" + site.policyText()));
        Console console(site.home(), "owner");
        beginEditing(console);

        console.invoke(Qt::ALT | Qt::Key_2);
        console.tabTo("artifacts.report.file", "*.xlsx");
        VERIFY_CONTAINS(console.text("artifacts.report.type problem"),
                        "says “Excel workbook”, but the kind is");
        QCOMPARE(console.text("standing"), "1 to check");
        console.lookOver("editor-warning");
        console.tabTo("artifacts.report.file", "prices.csv");
        console.choose("artifacts.report.type", "Excel workbook");
        QCOMPARE(console.text("artifacts.report.file"), "prices.xlsx");
        QVERIFY(!console.shows("artifacts.report.type problem") && !console.shows("artifacts.report.keep"));
        console.invoke(Qt::CTRL | Qt::Key_M);
        console.choose("artifacts.report.keep", "30 days");
        console.click("artifacts.report.tolerate.hidden.comment");
        console.lookOver("editor-more");
        console.invoke(QKeySequence::New);
        console.write("notes\n");
        SOON(console.text("artifacts.notes.file problem").contains("No destination takes notes.csv"));
        console.lookOver("editor-two-files");

        console.invoke(Qt::ALT | Qt::Key_3);
        QCOMPARE(console.text("effects.out.to"), site.path("inbox"));
        console.tabTo("effects.out.to", "Price lists");
        VERIFY_CONTAINS(console.text("effects.out.to problem"), "full path");
        console.tabTo("effects.out.to", site.path("Price lists #2"));
        console.tabTo("effects.out.artifacts.notes");
        console.press(Qt::Key_Space);
        console.tabTo("effects.out.approvers.analyst");
        console.press(Qt::Key_Space);
        QVERIFY(!console.shows("effects.out.approvers.agent"));

        console.invoke(Qt::ALT | Qt::Key_4);
        console.tabTo("identity.requesters.pricing-agent");
        console.press(Qt::Key_Space);
        console.lookOver("editor-people");

        console.invoke(Qt::ALT | Qt::Key_5);
        console.write("https://old.example/\nsupplier.example/catalogue/bolts");
        console.choose("network.allow reach", "Every page under supplier.example/catalogue/");
        console.lookOver("editor-address");
        console.write("\n");
        console.pick("network.allow rules", 0, "old.example");
        console.click("network.allow remove");
        QCOMPARE(console.column("network.allow rules", 0),
                 QStringList("Every page under supplier.example/catalogue/"));
        console.invoke(Qt::ALT | Qt::Key_7);
        console.invoke(Qt::Key_F6);
        console.lookOver("editor-toml");
        QCOMPARE(console.text("standing"), "Ready to apply");
        apply(console);

        QVERIFY(inForce(site).startsWith("# Agreed with purchasing\n"));
        const Policy policy = must(Policy::parse(inForce(site)));
        const ArtifactRule& report = policy.artifacts.at(0);
        QCOMPARE(report.content.type, kXlsx);
        QVERIFY(report.keep == 24h * 30 && report.tolerate == QStringList("hidden.comment"));
        QCOMPARE(policy.effects.at(0).path, site.path("Price lists #2"));
        QCOMPARE(policy.effects.at(0).artifacts, QStringList({"report", "notes"}));
        QCOMPARE(policy.effects.at(0).approvers, QStringList("analyst"));
        QCOMPARE(policy.requesters, QStringList({"agent", "owner", "pricing-agent"}));
        QCOMPARE(policy.network.texts(), QStringList("GET https://supplier.example/catalogue/*"));
    }

    void theFormFollowsTheTextAndTheDraftOutlastsTheConsole()
    {
        const KeyringHome site;
        {
            Console console(site.home(), "owner");
            beginEditing(console);
            console.invoke(Qt::ALT | Qt::Key_9);
            console.invoke(Qt::Key_F6);
            console.press(Qt::CTRL | Qt::Key_End);
            console.write("[failure");
            QVERIFY(!console.isEnabled("failure.retries"));
            console.lookOver("editor-unreadable");
            console.write("]\nretries = 3 # Their site is slow\n");
            QCOMPARE(console.text("failure.retries"), "3");
            console.invoke(Qt::ALT | Qt::Key_6);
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
        console.invoke(Qt::ALT | Qt::Key_9);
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
        console.tabTo("identity.requesters.agent");
        console.press(Qt::Key_Space);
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
        Console console(site.home(), "owner", ui::Place::Requests);
        SOON(console.find<QWidget>("requests")->accessibleDescription().startsWith("No requests"));
        console.lookOver("requests-empty");
        const auto askFor = [&](const QString& address) {
            const QJsonObject task = site.run(QString("import requests; requests.get('%1')").arg(address));
            const QJsonValue step = must(site.owner().list("step.list", {{"task", task["task"]}})).at(0);
            must(site.owner().call("ask.file", {{"step", step["id"]}, {"reason", "The list moved"}}));
        };
        const auto answer = [&] { return must(site.owner().list("ask.list")).at(0)["answer"].toString(); };

        askFor("http://shop.example/list?page=2");
        SOON(console.text("requestFacts").contains("The list moved"));
        console.lookOver("requests-waiting");
        apply(console);
        QCOMPARE(answer(), "Version 2 of the policy allows it.");

        askFor("http://shop.example/offers");
        console.pick("requests", 3, "offers");
        console.invoke(Qt::CTRL | Qt::Key_E);
        QCOMPARE(console.column("network.allow rules", 0),
                 QStringList({"Only the page http://shop.example/list, with any search terms",
                              "Only the page http://shop.example/offers"}));
        auto* workspace = console.window.findChild<ui::Workspace*>();
        workspace->open({ui::Place::Policies, "acme/plain"});
        VERIFY_CONTAINS(console.text("notice"), "Apply or discard this draft first");
        apply(console);
        QCOMPARE(answer(), "Version 3 of the policy allows it.");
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
        const QPointer before = console.window.centralWidget();
        console.confirm();
        SOON(!before && console.find<QWidget>("account")->accessibleDescription().contains("operator"));
        QVERIFY(must(keys.publicKey("owner")) != old && !console.shows("connection"));
    }
};

const bool kAdminDaySuite = registerSuite<AdminDayTest>();

} // namespace countersign::test

#include "AdminDayTest.moc"
