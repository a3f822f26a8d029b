#include "operations/Audit.h"
#include "operations/Drafts.h"
#include "operations/Receipts.h"
#include "policy/TomlSpans.h"
#include "support/Installation.h"
#include "support/Website.h"

namespace countersign::test {

/// Trying drafts, editing at once, and replacing keys.
class AdministrationTest : public QObject {
    Q_OBJECT

private slots:
    void anAddressIsTriedWithoutBeingFetched()
    {
        const Website shop;
        const Installation site;
        Caller admin = site.as("admin");
        const QString draft = site.policyText(shop.policy());
        const QJsonObject allowed
            = encodeObject(must(admin.ask(TryAddress{shop.url("/shop/a")}, draft.toUtf8())));
        QVERIFY(allowed["allowed"].toBool());
        VERIFY_CONTAINS(allowed["sentence"].toString(), "GET " + shop.url("/shop/*"));
        QCOMPARE(must(admin.ask(TryAddress{shop.url("/admin")}, draft.toUtf8())).allowed, false);
        QCOMPARE(must(admin.ask(TryAddress{"post " + shop.url("/shop/a")}, draft.toUtf8())).rule,
                 "network.queries");
        QCOMPARE(must(admin.ask(TryAddress{shop.url("/shop/a")},
                                QString(draft).replace("private =", "# ").toUtf8()))
                     .rule,
                 "network.private");
        QVERIFY(shop.lines().isEmpty());
        Caller analyst = site.as("analyst-1");
        QCOMPARE(codeOf(analyst.ask(TryAddress{shop.url("/")}, draft.toUtf8())), "role.missing");
        QCOMPARE(codeOf(admin.ask(PreviewPolicy(), QString(draft).replace("acme", "other").toUtf8())),
                 "role.missing");
    }

    void aFileIsTriedAndGivesItsColumns()
    {
        const Installation site;
        Caller admin = site.as("admin");
        const QString draft = site.policyText({.more = "[inputs.parts]\ncolumns = ['sku']"});
        const QString good = site.write("report.csv", kReport);
        QCOMPARE(must(tryFile(admin, draft, good)).allowed, true);
        VERIFY_CONTAINS(must(tryFile(admin, draft, good, {.input = "parts"})).sentence, "no column \"sku\"");
        const QString other = site.write("other.csv", "item,value,margin\na,1,2\n");
        QCOMPARE(must(tryFile(admin, draft, other)).rule, "artifacts");
        QCOMPARE(codesOf(encodeObject(must(tryFile(admin, draft, other, {.artifact = "report"})))),
                 "schema.columns");
        QVERIFY(must(site.as("owner").list("task.list")).isEmpty());

        for (const QByteArray& sample :
             savedForms("Stock\nsku,Preis "
                        "€,day,link,note\n007,1.5,2030-01-31,https://a.example,\n8,,2030-02-01,,é\n"))
            QCOMPARE(
                tomlValue(must(columnsOfSample(admin, site.write("sample.csv", sample)))).simplified(),
                R"([ { name = "sku" }, { name = "Preis €", type = "number" }, { name = "day", type = "date" }, { name = "link", type = "url" }, { name = "note" }, ])");
    }

    void aReplayListsWhatWouldChangeAndQuotesNoContent()
    {
        const Website shop;
        const Installation site(shop.policy());
        site.run(
            shop.script("get(shop + 'echo')\nget(SITE + '/private-word/echo')\nopen('outputs/report.csv', "
                        "'w').write('item,value\\nbolt,private-word\\n')"));
        Caller admin = site.as("admin");
        const auto replayed = [&](const QString& draft) {
            return stringsOf(encodeObject(must(replayTasks(admin, draft))).value("tasks")[0]["differences"])
                .join('\n');
        };
        const QString current = site.policyText(shop.policy());
        QCOMPARE(replayed(current), "");
        QCOMPARE(replayed(QString(current).replace("\"agent\", ", "")),
                 "It would be stopped: agent is not a requester.");
        QCOMPARE(replayed(QString(current).replace("/shop/*", "/*")),
                 "1 request now refused would be allowed, by GET " + shop.url("/*"));
        QCOMPARE(replayed(QString(current).replace("/shop/*", "/x")),
                 "1 request would be refused, now allowed by GET " + shop.url("/shop/*"));
        QCOMPARE(replayed(QString(current).replace("\"value\"", "'price'")),
                 "report.csv would be quarantined, for: Wrong columns.");
        // Whether a value fits a pattern is content.
        const QString typed = QString(current).replace("\"value\"", "'value', pattern = 'q.*'");
        VERIFY_CONTAINS(replayed(typed), "Only one of its reviewers can try its values");
        Caller owner = site.as("owner");
        QCOMPARE(encodeObject(must(replayTasks(owner, typed))).value("tasks")[0]["differences"][0],
                 "report.csv would be quarantined, for: Value not allowed.");
        QCOMPARE(must(admin.list(ListAudit{auditQuery("policy.replayed")})).size(), 7);
    }

    void thePreviewCountsWhatIsVoidedAndALaterEditConflicts()
    {
        const Installation site({.effect = "approvals = 3"});
        const QString id = site.artifact();
        for (const char* signer : {"analyst-1", "analyst-2"})
            must(site.relay(site.approval(id, signer), signer));
        Caller admin = site.as("admin");
        Caller owner = site.as("owner");
        const QJsonObject preview
            = encodeObject(must(admin.ask(PreviewPolicy(), site.policyText().toUtf8())));
        QVERIFY(preview["voided"] == 2 && preview["rechecked"] == 1 && preview["base"] == 1);
        QCOMPARE(preview["shifts"][0]["direction"], "wider");

        must(applyPolicy(owner, site.policyText({.effect = "approvals = 2"}), {.base = 1}));
        const auto late = applyPolicy(admin, site.policyText(), {.base = 1});
        QCOMPARE(codeOf(late), "conflict");
        VERIFY_CONTAINS(messageOf(late), "owner has applied version 2");
        QCOMPARE(codeOf(applyPolicy(admin, site.policyText(), {.base = 0})), "conflict");
        for (int version = 3; version <= 52; ++version)
            must(applyPolicy(admin, site.policyText({.more = QString("# %1").arg(version)}),
                             {.base = version - 1}));
        const QJsonArray history = must(admin.list("policy.history", {{"name", "plain"}}));
        QCOMPARE(history.size(), 52);
        QCOMPARE(history[50]["author"], "owner");
        VERIFY_CONTAINS(history[49]["shifts"][0]["sentence"].toString(), "from 2 to 1");
    }

    void theLastAdministratorStays()
    {
        const Installation site;
        site.removePerson("admin");
        Caller owner = site.as("owner");
        VERIFY_CONTAINS(messageOf(removePerson(owner, {"owner", "acme", {"admin"}})), "last administrator");
        QCOMPARE(codeOf(removePerson(owner, {"owner", "acme"})), "conflict");
        QCOMPARE(codeOf(removePerson(owner, {"owner", "acme", {"support"}})), "ok");
    }

    void aReplacedKeyCanDoNothingButStillVerifies()
    {
        const Installation site({.effect = "approvals = 2"});
        const QString sent = site.artifact();
        must(site.relay(site.approval(sent, "analyst-2"), "analyst-2"));
        const QJsonObject delivered = site.deliver(sent);
        const QString waiting = site.artifact("item,value\nnut,1\n");
        const QJsonObject half = must(site.relay(site.approval(waiting, "analyst-2"), "analyst-2"));
        Caller open = site.as("analyst-2");
        const QByteArray signedBefore
            = must(signStatement(open, site.approval(site.artifact(), "analyst-2")));

        Caller admin = site.as("admin");
        const SigningKey next = SigningKey::generate();
        QCOMPARE(codeOf(replaceKey(admin, "analyst-2", site.publicKey("analyst-1"))), "conflict");
        must(replaceKey(admin, "analyst-2", next.publicKey()));
        QCOMPARE(site.settledState(half), "cancelled");
        QCOMPARE(codeOf(open.call("queue.list")), "login.failed");
        QCOMPARE(codeOf(Client::openAs(site.home(), site.identity("analyst-2"))), "login.failed");
        QCOMPARE(codeOf(site.as("analyst-1").call("approval.relay", {}, signedBefore)), "role.missing");
        QCOMPARE(codeOf(Caller(must(Client::openAs(site.home(), {"analyst-2", next}))).call("queue.list")),
                 "ok");
        site.removePerson("analyst-2");
        QCOMPARE(codeOf(enrolPerson(admin, {"analyst-2", "acme", {"analyst"}}, site.publicKey("analyst-2"))),
                 "conflict");
        const QJsonObject receipt
            = must(site.as("analyst-1").call("delivery.receipt", {{"id", delivered["id"]}}));
        QCOMPARE(codeOf(checkReceipt(receipt, site.publicKey("analyst-2"), site.path("inbox/report.csv"))),
                 "ok");
    }

    void nobodyGainsARoleByReplacingAKey()
    {
        Installation site;
        site.addPerson("analyst-2", "analyst", "other");
        const auto replace = [&](const QString& caller, const QString& name) {
            Caller client = site.as(caller);
            return codeOf(replaceKey(client, name, SigningKey::generate().publicKey()));
        };
        QCOMPARE(replace("admin", "owner"), "role.missing");
        QCOMPARE(replace("admin", "analyst-2"), "role.missing");
        QCOMPARE(replace("admin", "outsider"), "not_found");
        QCOMPARE(replace("analyst-1", "security"), "role.missing");
        QCOMPARE(replace("analyst-1", "analyst-1"), "ok");
        QCOMPARE(replace("owner", "analyst-2"), "ok");
    }
};

const bool kAdministrationSuite = registerSuite<AdministrationTest>();

} // namespace countersign::test

#include "AdministrationTest.moc"
