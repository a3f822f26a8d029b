#include "decision/Envelope.h"
#include "executor/server/RequestTable.h"
#include "operations/Invitations.h"
#include "operations/Pauses.h"
#include "operations/RemoteSession.h"
#include "support/Website.h"

#include <QRandomGenerator>

namespace countersign::test {

namespace {

const QMap<QChar, QString> kInsiders{{'A', "analyst-1"}, {'S', "security"}, {'D', "admin"},
                                     {'U', "support"},   {'O', "operator"}, {'g', "agent"}};
const QMap<QChar, QString> kOutsiders{{'A', "other-analyst"},
                                      {'S', "other-security"},
                                      {'D', "other-admin"},
                                      {'U', "other-support"},
                                      {'g', "other-agent"}};

/// Who is meant to be able to make each request over the network, and what it is about. It is stated apart
/// from the executor's table, so that a slip in either shows.
const QMap<QString, std::pair<QString, QString>>& intentions()
{
    static const auto all = [] {
        const QString people = "ASDUO";
        const QString everyone = people + 'g';
        const std::vector<std::tuple<QString, QString, QString>> groups{
            {everyone, "public", "hello health"},
            {"", "entry", "login join"},
            {"", "machine", "stop init team.invite recovery.enrol"},
            {everyone, "own",
             "ping status subscribe policy.list task.list session.list artifact.own ask.list returned.list "
             "delivery.list tool.list"},
            {people, "own",
             "pause.list tenant.list principal.list comparison.list audit.list audit.export "
             "audit.checkpoints audit.head "
             "audit.leaves"},
            {"AS", "own", "queue.list"},
            {"DO", "own", "invitation.list"},
            {"D", "own", "secret.list sample.upload"},
            {"D", "upload", "sample.read"},
            {people, "own", "overview"},
            {everyone, "upload", "task.submit"},
            {"O", "change", "clock.reset backup tenant.add tenant.set recovery.saved recovery.renew"},
            {"O", "own", "recovery.get recovery.place"},
            {"SDO", "policy", "pause.preview"},
            {"SDO", "change", "pause"},
            {"DO", "change", "resume"},
            {"DO", "change newcomer", "person.add person.remove"},
            {people, "change spare", "person.key person.security_key"},
            {people, "own", "profile.get"},
            {everyone, "session", "tool.call"},
            {"D", "own", "connector.changes"},
            {"D", "server", "connector.probe connector.sign_in connector.signed_in"},
            {"D", "saved", "connector.accept"},
            {people, "spare", "person.name"},
            {people, "own", "person.names search"},
            {"DO", "change guest", "invitation.add invitation.withdraw"},
            {"D", "change robot", "agent.add agent.remove secret.set secret.remove"},
            {"D", "draft", "policy.apply policy.preview try.address try.file try.replay"},
            {"D", "policy", "destination.test"},
            {people, "policy", "policy.get policy.history input.sample comparison.save"},
            {people, "saved", "comparison.timing comparison.remove comparison.get"},
            {everyone, "policy",
             "task.upload task.start session.prepare session.open comparison.run page.sample"},
            {everyone, "task", "task.get task.cancel"},
            {everyone, "session",
             "session.get session.close session.run session.job session.interrupt session.file "
             "session.submit session.browse session.automate step.list browser.watch"},
            {everyone, "step", "step.get ask.file"},
            {"D", "ask", "ask.close"},
            {everyone, "artifact",
             "artifact.get artifact.ask artifact.rows artifact.outline artifact.lines artifact.picture "
             "artifact.bytes artifact.query"},
            {"AS", "artifact",
             "artifact.evidence artifact.passage artifact.review artifact.clean check.stop"},
            {"AS", "artifact", "artifact.source_page marks.list marks.set"},
            {"A", "artifact", "artifact.propose"},
            {"AS", "artifact", "set.offers"},
            {"AS", "artifact reject", "artifact.reject"},
            {"S", "artifact", "ask.exception"},
            {"AS", "artifact return", "artifact.return"},
            {"A", "artifact revoke", "artifact.revoke"},
            {"AS", "artifact approve", "approval.relay"},
            {"S", "quarantined release", "artifact.release"},
            {"S", "quarantined delete", "artifact.delete"},
            {"S", "artifact hold", "artifact.hold"},
            {"S", "artifact unhold", "artifact.unhold"},
            {everyone, "delivery", "delivery.get delivery.receipt"},
            {"A", "delivery", "delivery.reconcile delivery.retry delivery.reverse"},
            {"A", "delivery mark.lost", "delivery.mark"}};
        QMap<QString, std::pair<QString, QString>> byRequest;
        for (const auto& [roles, subject, ops] : groups) {
            for (const QString& op : ops.split(' '))
                byRequest[op] = {roles, subject};
        }
        return byRequest;
    }();
    return all;
}

} // namespace

class RequestMatrixTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Installation> m_site;
    QJsonObject m_ids; ///< Of acme's records, by kind.
    std::map<QString, Caller> m_sessions;

    QString newArtifact(const QByteArray& content)
    {
        Caller& agent = m_sessions.at("agent");
        const QString task = must(submitFile(agent, "plain", {}, m_site->write("report.csv", content)));
        return encodeObject(must(awaitTask(agent, task))).value("artifacts")[0]["id"].toString();
    }

    QString policyText() const
    {
        return m_site->policyText(
            {.effect = "approvals = 2", .more = "[network]\nallow = ['GET https://a.test/*']"});
    }

    QByteArray documentFor(Action change, const QString& name) const
    {
        const QString key = SigningKey::generate().publicKey().pem();
        const QMap<Action, QJsonObject> documents{
            {Action::AddPerson, encodeObject(AddPerson{name, {"support"}, key})},
            {Action::ReplaceKey, encodeObject(ReplaceKey{name, key})},
            {Action::Invite, encodeObject(Invite{{name, 60, key}, {"support"}})},
            {Action::ProbeServer, encodeObject(ProbeServer{"nowhere"})},
            {Action::AcceptTool, encodeObject(AcceptTool{"tool_1", Digest::of(kReport)})},
            {Action::Backup, encodeObject(BackUp{m_site->path("backups/first")})}};
        return compactJson(
            documents.value(change, name.isEmpty() ? QJsonObject() : QJsonObject{{"name", name}}));
    }

    /// Sound in every way but, perhaps, who sends it. All that it names is acme's.
    Frame requestFor(const QString& op, const QString& subject, const Caller& caller, const QJsonObject& ids)
    {
        const QJsonValue id = ids[subject.section(' ', 0, 0)];
        QJsonObject header{{"id", id},
                           {"task", ids["session"]},
                           {"step", ids["step"]},
                           {"tenant", "acme"},
                           {"policy", "plain"},
                           {"name", op == "comparison.run" ? "" : "plain"},
                           {"script", "a.py"},
                           {"effect", "out"},
                           {"url", "https://a.test/"},
                           {"path", "a.txt"},
                           {"action", "read"},
                           {"job", ids["job"]},
                           {"language", "python"},
                           {"reason", "A reason"},
                           {"answer", "No"},
                           {"value", "c2VjcmV0"},
                           {"sha256", Digest::of(kReport).hex()},
                           {"acknowledged", true},
                           {"verb", "open"},
                           {"artifacts", QJsonArray{id, id}},
                           {"settings", QJsonObject{{"policy", "plain"}, {"tenant", "acme"}}}};

        if (op == "connector.signed_in")
            header["answer"] = QJsonObject();
        if (op == "person.name")
            header["name"] = "spare";
        if (op == "policy.get" || op == "hello")
            header["version"] = op == "hello" ? kProtocolVersion : 1;
        QByteArray body = subject == "draft" ? policyText().toUtf8() : "pass";
        const SigningKey key = caller.identity().key.value_or(SigningKey::generate());
        if (const auto verdict = fromName<Action>(subject.section(' ', 1))) {
            Statement statement = m_site->approval(
                ids[subject.startsWith("quarantined") ? "quarantined" : "artifact"].toString());
            statement.action = *verdict;
            statement.signer = caller.identity().person;
            if (verdict != Action::Approve && verdict != Action::MarkLost)
                statement.binding.effect = statement.binding.destination = QString();
            body = Envelope::sign(statement.serialize(), key).serialize();
        } else if (const auto change = fromName<Action>(op)) {
            body = op == "policy.apply" ? body : documentFor(*change, subject.section(' ', 1));
            Statement statement = draftStatement(caller, *change, op == "tenant.add" ? "third" : "acme");
            statement.subjectName = op;
            statement.subjectDigest = Digest::of(body);
            header["envelope"] = QString(Envelope::sign(statement.serialize(), key).serialize());
        }
        return {header, body};
    }

    Result<Frame> attempt(Caller& client, const QString& op, const QString& subject, const QJsonObject& ids)
    {
        if (subject == "upload" || op == "try.file")
            std::ignore = op == "task.submit" ? client.ask(UploadInput{{"report.csv"}, "plain"}, kReport)
                                              : client.ask(UploadSample{{"report.csv"}}, kReport);
        Frame request = requestFor(op, subject, client, ids);
        request.header["public_key_pem"]
            = QString::number(QRandomGenerator::global()->generate64()); // So that no one claim is stopped.
        const QStringList known = std::ranges::find(requestTable(), op, &RequestRule::op)->fields;
        for (const QString& field : request.header.keys()) {
            if (!known.contains(field) && field != "public_key_pem")
                request.header.remove(field);
        }
        if (!known.contains("public_key_pem") && (!client.profile().id.isEmpty() || subject == "public"))
            request.header.remove("public_key_pem");
        return client.exchange(op, request.header, request.body);
    }

    qint64 changesInAcme()
    {
        return std::ranges::count_if(objectsOf(must(m_sessions.at("admin").list("audit.list"))),
                                     [](const QJsonObject& entry) {
                                         return entry["actor"] != "" && entry["event"] != "request.refused";
                                     });
    }

private slots:
    void initTestCase()
    {
        m_site = std::make_unique<Installation>();
        Installation& site = *m_site;
        for (const QString& role : QStringList{"analyst", "security", "admin", "support"})
            site.addPerson("other-" + role, role, "other");
        site.addPerson("operator", "operator");
        site.addAgent("other-agent", "other", "other-admin");
        site.addPerson("spare", "support");
        site.serveTeam("[limits]\nfailed_logins_per_minute = 10000");
        for (const QString& name : kInsiders.values() + kOutsiders.values())
            m_sessions.emplace(name, site.as(name));
        must(applyPolicy(m_sessions.at("admin"), policyText()));

        const QJsonObject task = site.run("import urllib.request as r; r.urlopen('http://refused.test/')");
        m_ids["task"] = task["task"];
        m_ids["step"] = stepsOf(site, task["task"].toString()).at(0).value("id");
        m_ids["ask"] = must(m_sessions.at("analyst-1")
                                .call("ask.file", {{"step", m_ids.value("step")}, {"reason", "Please"}}))
                           .value("id");
        m_ids["artifact"] = newArtifact(kReport);
        m_ids["delivery"] = must(site.relay(site.approval(m_ids["artifact"].toString()))).value("id");
    }

    void everyRequest_data()
    {
        QTest::addColumn<QString>("op");
        for (const RequestRule& rule : requestTable())
            QTest::newRow(qPrintable(rule.op)) << rule.op;
        QCOMPARE(std::ssize(requestTable()), intentions().size());
    }

    void everyRequest()
    {
        QFETCH(QString, op);
        QVERIFY2(intentions().contains(op), "Say above who may make this request.");
        const auto [roles, subject] = intentions().value(op);
        QJsonObject ids = m_ids;
        if (subject.startsWith("artifact "))
            ids["artifact"] = newArtifact(kReport);
        if (subject.startsWith("quarantined"))
            ids["quarantined"] = newArtifact("not,the,columns\n");
        if (subject == "session") {
            const RemoteSession session = must(RemoteSession::open(m_sessions.at("agent"), {{"plain"}}));
            ids["session"] = session.id();
            ids["job"] = must(session.run({"open('a.txt', 'w')"})).id;
        }
        const auto closing = qScopeGuard([&] {
            std::ignore = m_sessions.at("agent").call("task.cancel", {{"id", ids.value("session")}});
        });
        const qint64 changes = changesInAcme();

        Caller stranger = must(Client::open(m_site->way(), IfStopped::Fail));
        QCOMPARE(codeOf(attempt(stranger, op, subject, ids)), subject == "public" ? "ok" : "login.failed");
        for (const auto& [letter, name] : kOutsiders.toStdMap()) {
            const auto answer = attempt(m_sessions.at(name), op, subject, ids);
            const QByteArray said = answer ? answer->encode() : answer.error().message.toUtf8();
            const QStringList refusals{"role.missing", "not_found"};
            if (subject == "entry")
                QCOMPARE(codeOf(answer), "login.failed");
            else if (!roles.contains(letter))
                QVERIFY2(codeOf(answer) == "role.missing", qPrintable(name + ": " + said));
            else if (subject == "own" || subject == "public" || subject == "upload")
                QVERIFY2(!said.contains("acme") && !said.contains("art-") && !said.contains("task-")
                             && !said.contains("analyst-1"),
                         said);
            else
                QVERIFY2(refusals.contains(codeOf(answer)), qPrintable(name + ": " + said));
        }
        for (const auto& [letter, name] : kInsiders.toStdMap()) {
            if (!roles.contains(letter))
                QCOMPARE(codeOf(attempt(m_sessions.at(name), op, subject, ids)),
                         subject == "entry" ? "login.failed" : "role.missing");
        }
        QCOMPARE(changesInAcme(), changes);

        // The refusals above count only if the same request, from the right tenant, finds what it names.
        // Nobody here has a saved comparison, or a tool that has changed.
        QStringList outcomes;
        for (const auto& [letter, name] : kInsiders.toStdMap()) {
            if (!roles.contains(letter))
                continue;
            const auto answer = attempt(m_sessions.at(name), op, subject, ids);
            QVERIFY2(!messageOf(answer).contains("It takes one of these roles"), qPrintable(name));
            QVERIFY2(!messageOf(answer).contains("There is no field")
                         && !messageOf(answer).contains("This must be"),
                     qPrintable(messageOf(answer)));
            outcomes << codeOf(answer);
        }
        const auto isFound
            = [](const QString& code) { return code != "role.missing" && code != "not_found"; };
        QVERIFY2(roles.isEmpty() || subject == "saved" || std::ranges::any_of(outcomes, isFound),
                 qPrintable(outcomes.join(' ')));
    }
};

const bool kRequestMatrixSuite = registerSuite<RequestMatrixTest>();

} // namespace countersign::test

#include "RequestMatrixTest.moc"
