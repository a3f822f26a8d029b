#include "platform/LocalSocket.h"
#include "support/Installation.h"

#include <QJsonDocument>

namespace countersign::test {

/// Who may ask what, and how much of the answer they get.
class AccessTest : public QObject {
    Q_OBJECT

    static constexpr const char* kTelling
        = "print('SECRET'); open('outputs/SECRET.csv', 'w').write('SECRET\\n=SECRET\\n'); exit(42)";

    /// Everything that someone can get out of the executor about a task, as one text.
    static QString allSeenBy(const Installation& site, const QString& viewer, const QJsonObject& task)
    {
        Caller client = site.as(viewer);
        QJsonArray answers;
        const auto ask = [&](const QString& op, const QJsonObject& arguments = {}) {
            const auto answer = client.call(op, arguments);
            answers.append(answer ? *answer : answer.error().toJson());
        };
        for (const char* list :
             {"queue.list", "task.list", "delivery.list", "audit.list", "audit.leaves", "policy.list"})
            ask(list);
        ask("queue.list", {{"quarantine", true}});
        const QJsonValue id = task["artifacts"][0]["id"];
        ask("artifact.get", {{"id", id}});
        ask("artifact.review", {{"id", id}});
        ask("artifact.rows", {{"id", id}, {"page", PageRequest{0, 10}.toJson()}});
        QJsonObject seen = client.call("task.get", {{"id", task["task"]}}).value_or(QJsonObject());
        if (viewer == "agent")
            seen.remove("script"); // Its own.
        return QJsonDocument(answers << seen).toJson();
    }

private slots:
    void aLoginNeedsTheKeyAndAFreshChallenge()
    {
        const Installation site;
        QCOMPARE(codeOf(Client::openAs(site.home(), {"analyst-1", site.identity("analyst-2").key})),
                 "login.failed");
        QCOMPARE(codeOf(Client::openAs(site.home(), {.token = site.identity("agent").token + '0'})),
                 "login.failed");
        QCOMPARE(codeOf(Client::openAs(site.home(), {})), "login.failed");

        Caller client = must(Client::open(site.home(), IfStopped::Fail));
        QCOMPARE(codeOf(client.call("task.list")), "login.failed");
        const SigningKey key = site.identity("admin").key.value_or(SigningKey::generate());
        const QJsonObject proof{
            {"person", "admin"},
            {"public_key_pem", key.publicKey().pem()},
            {"signature", QString(key.sign(client.context().loginMessage("admin")).toBase64())}};
        QCOMPARE(codeOf(Caller(must(Client::open(site.home(), IfStopped::Fail))).call("login", proof)),
                 "login.failed");
        QCOMPARE(codeOf(client.call("login", proof)), "ok");
        QCOMPARE(codeOf(client.call("login", proof)), "login.failed");
    }

    void removalTakesHoldOnAnOpenConnection()
    {
        const Installation site;
        Caller leaver = site.as("analyst-2");
        QCOMPARE(codeOf(leaver.call("queue.list")), "ok");
        site.removePerson("analyst-2");
        QCOMPARE(codeOf(leaver.call("queue.list")), "role.missing");
    }

    void eachRequestTakesItsRole_data()
    {
        QTest::addColumn<QString>("allowed");
        const auto row = [](const char* op, const char* allowed) { QTest::newRow(op) << allowed; };
        for (const char* op : {"tenant.add", "tenant.set", "clock.reset"})
            row(op, "");
        for (const char* op : {"person.add", "person.remove", "agent.add", "agent.remove", "policy.apply"})
            row(op, "admin");
        for (const char* op : {"queue.list", "artifact.review", "artifact.reject", "approval.relay"})
            row(op, "analyst-1 security");
        for (const char* op : {"artifact.release", "artifact.delete"})
            row(op, "security");
        for (const char* op : {"artifact.revoke", "delivery.reconcile", "delivery.mark"})
            row(op, "analyst-1");
        for (const char* op : {"audit.list", "audit.leaves", "principal.list", "policy.get", "tenant.list"})
            row(op, "analyst-1 security admin support");
    }

    void eachRequestTakesItsRole()
    {
        const Installation site;
        QStringList admitted;
        for (const char* caller : {"analyst-1", "security", "admin", "support", "agent", "owner"}) {
            if (codeOf(site.as(caller).call(QTest::currentDataTag())) != "role.missing")
                admitted.append(caller);
        }
        QCOMPARE(admitted.takeLast(), "owner");
        QTEST(admitted.join(' '), "allowed");
    }

    void contentReachesOnlyThoseMeantToSeeIt()
    {
        const Installation site({.execution = "shares = 'nothing'"});
        const QJsonObject task = site.run(kTelling);
        QCOMPARE(task["exit_code"], 1);
        QCOMPARE(codesOf(task["artifacts"][0].toObject()),
                 "active.formula output.incomplete output.undeclared");
        for (const char* viewer : {"agent", "admin", "support", "outsider"})
            QVERIFY2(!allSeenBy(site, viewer, task).contains("SECRET"), viewer);
        for (const char* viewer : {"analyst-1", "security"})
            VERIFY_CONTAINS(allSeenBy(site, viewer, task), "=SECRET");
    }

    void sharesDecidesWhatGoesBackToTheRequester()
    {
        const Installation site;
        const QJsonObject task = site.run(kTelling);
        QCOMPARE(task["stdout"], "SECRET\n");
        QCOMPARE(task["exit_code"], 42);
        QVERIFY(!allSeenBy(site, "agent", task).contains("=SECRET"));

        const auto rowsOf = [&](const QString& id) {
            return codeOf(
                site.as("agent").call("artifact.rows", {{"id", id}, {"page", PageRequest{0, 1}.toJson()}}));
        };
        QCOMPARE(rowsOf(site.artifact()), "role.missing");
        site.apply({.execution = "shares = 'files'"});
        QCOMPARE(rowsOf(site.artifact()), "ok");
        const QString held = site.artifact("item,value\n=1+1,2\n");
        QCOMPARE(rowsOf(held), "artifact.quarantined");
        QVERIFY(!site.show(held, "agent").contains("tables"));
        Caller security = site.as("security");
        must(submitVerdict(security, must(Review::fetch(security, held)), Action::Reject, "No"));
        QCOMPARE(rowsOf(held), "artifact.state");
    }

    void namedReviewersAreTheOnlyOnes()
    {
        const Installation site({.identity = "reviewers = ['analyst-1']"});
        const QString id = site.artifact();
        QCOMPARE(must(site.as("analyst-1").list("queue.list")).size(), 1);
        for (const char* other : {"analyst-2", "security", "owner"}) {
            QCOMPARE(codeOf(site.as(other).call("artifact.get", {{"id", id}})), "not_found");
            QCOMPARE(must(site.as(other).list("queue.list")).size(), 0);
        }
        QCOMPARE(codeOf(site.relay(site.approval(id, "analyst-2"), "analyst-2")), "not_found");
        site.apply(); // The contract still names only one.
        QCOMPARE(codeOf(site.as("analyst-2").call("artifact.get", {{"id", id}})), "not_found");
    }

    void toAnotherTenantNothingExists()
    {
        Installation site;
        site.addPerson("outsider", "admin", "other");
        const Statement approval = site.approval(site.artifact());
        Caller outsider = site.as("outsider");
        QCOMPARE(
            codeOf(outsider.call("approval.relay", {}, must(signStatement(site.as("analyst-1"), approval)))),
            "not_found");
        const QJsonObject delivery = must(site.relay(approval));

        QCOMPARE(codeOf(outsider.call("artifact.rows", {{"id", approval.binding.artifact}})), "not_found");
        QCOMPARE(codeOf(outsider.call("task.cancel", {{"id", approval.binding.task}})), "not_found");
        QCOMPARE(codeOf(outsider.call("delivery.reconcile", {{"id", delivery["id"]}})), "not_found");
        QCOMPARE(codeOf(outsider.call("policy.get", {{"name", "plain"}, {"tenant", "acme"}})), "not_found");
        QCOMPARE(codeOf(findPerson(outsider, "analyst-1")), "not_found");
        QCOMPARE(codeOf(submitChange(outsider, "acme", RemovePerson{"analyst-1"})), "not_found");
        QCOMPARE(codeOf(submitChange(outsider, "other", RemovePerson{"analyst-1"})), "not_found");
        QCOMPARE(codeOf(applyPolicy(outsider, site.policyText())), "role.missing");
        QCOMPARE(codeOf(submitChange(outsider, "acme", AddAgent{"spy"})), "role.missing");
        QVERIFY(!allSeenBy(site, "outsider", {}).contains("acme"));
    }

    void aKeyAndANameEachBelongToOne()
    {
        const Installation site;
        Caller admin = site.as("admin");
        const PublicKey key = SigningKey::generate().publicKey();
        QCOMPARE(codeOf(enrolPerson(admin, {"new", "acme", {"analyst"}}, key)), "ok");
        QCOMPARE(codeOf(enrolPerson(admin, {"new", "acme", {"support"}}, key)), "ok");
        QCOMPARE(codeOf(enrolPerson(admin, {"new", "acme", {"operator"}}, key)), "role.missing");
        QCOMPARE(codeOf(enrolPerson(admin, {"twin", "acme", {"analyst"}}, key)), "conflict");
        for (const char* taken : {"new", "agent"}) {
            QCOMPARE(
                codeOf(enrolPerson(admin, {taken, "acme", {"analyst"}}, SigningKey::generate().publicKey())),
                "conflict");
            QCOMPARE(codeOf(submitChange(admin, "acme", AddAgent{taken})), "conflict");
        }
        Caller owner = site.as("owner");
        QCOMPARE(codeOf(submitChange(owner, {}, RemovePerson{"owner"})), "conflict");
        QCOMPARE(codeOf(owner.call("init", {{"tenant", "x"}, {"name", "x"}, {"public_key_pem", key.pem()}})),
                 "conflict");
    }

    void aSignedChangeCoversItsDocumentAndWorksOnce()
    {
        const Installation site;
        Caller admin = site.as("admin");
        const QByteArray document = R"({"name":"second"})";
        Statement statement = draftStatement(admin, Action::AddAgent, "acme");
        statement.subjectDigest = Digest::of(document);
        const QJsonObject signedFor{{"envelope", QString(must(signStatement(admin, statement)))}};
        QCOMPARE(codeOf(admin.call("agent.add", signedFor, R"({"name":"third"})")), "approval.payload");
        QCOMPARE(codeOf(admin.call("agent.remove", signedFor, document)), "approval.signature");
        QCOMPARE(codeOf(site.as("owner").call("agent.add", signedFor, document)), "approval.signature");
        QCOMPARE(codeOf(admin.call("agent.add", signedFor, document)), "ok");
        QCOMPARE(codeOf(admin.call("agent.add", signedFor, document)), "approval.spent");
    }

    void aPolicysPathsStayOutOfTheHomeAndInsideTheGrants()
    {
        const Installation site;
        Caller owner = site.as("owner");
        const auto applyFor = [&](const QString& folder) {
            return applyPolicy(owner, site.policyText().replace(site.path("inbox"), site.path(folder)));
        };
        QVERIFY(QFile::link(site.path("home"), site.path("inbox/link")));
        QCOMPARE(codeOf(applyFor("home-2")), "ok");
        for (const char* inside : {"home", "home/blobs", "inbox/../home/new", "inbox/link/new"})
            VERIFY_CONTAINS(messageOf(applyFor(inside)), "line 17: ");
        const auto brokenByGrant = [&] {
            return orEmpty(must(submitChange(owner, "acme", SetTenant{{QStringList{site.path("inbox")}}}))
                               .brokenPolicies);
        };
        QCOMPARE(brokenByGrant(), QStringList{"plain"});
        QCOMPARE(codeOf(applyFor("inbox/sub")), "ok");
        QCOMPARE(brokenByGrant(), QStringList());
        QCOMPARE(codeOf(applyFor("inbox-2")), "policy.invalid");
    }
};

const bool kAccessSuite = registerSuite<AccessTest>();

} // namespace countersign::test

#include "AccessTest.moc"
