#include "support/DummyKey.h"
#include "support/Ran.h"
#include "support/Receivers.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace countersign::test {

/// Mail, connectors, replies, reverses and security keys on the command line.
class ActionCommandsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<Sandpit> m_pit;

    QProcessEnvironment environment() const
    {
        QProcessEnvironment variables = QProcessEnvironment::systemEnvironment();
        variables.insert("COUNTERSIGN_HOME", m_pit->home().path());
        variables.insert("COUNTERSIGN_PASSPHRASE_FILE", m_pit->write("passphrase", "a test passphrase\n"));
        return variables;
    }

    Ran run(const QString& arguments, const QByteArray& input = {}) const
    {
        return Ran::of(QStringList(siblingProgram("countersign")) + QProcess::splitCommand(arguments),
                       environment(), m_pit->path({}), input);
    }

    Ran json(const QString& arguments) const { return run(arguments + " --json"); }
    static QJsonArray itemsOf(const Ran& ran) { return QJsonDocument::fromJson(ran.out.toUtf8()).array(); }

    QString python(const QString& code, const QString& argument = {}) const
    {
        const Ran ran = Ran::of({"/usr/bin/python3", "-I", "-c", code, argument}, {}, m_pit->path({}));
        return (ran.out + ran.err).trimmed();
    }

    void apply(const QString& policy) const
    {
        m_pit->write("policy.toml", policy.toUtf8());
        QCOMPARE(run("policy apply policy.toml").err, "");
    }

    /// The owner's, for its own approval.
    QString starter(const QString& name) const
    {
        return run("policy starter --alone " + name)
            .out.remove(QRegularExpression("(?m)^(hold|secret) = .*$"));
    }

    /// The first artifact of a task with this code.
    QJsonValue madeBy(const QString& policy, const QByteArray& code) const
    {
        m_pit->write("task.py", code);
        return json("run task.py --policy " + policy)["artifacts"][0];
    }

    static QString approving(const QJsonValue& artifact, const QString& effect)
    {
        return QString("approve %1 --digest %2 --to %3 --wait")
            .arg(artifact["id"].toString(), artifact["sha256"].toString(), effect);
    }

    static QJsonValue whole(const Ran& ran) { return QJsonDocument::fromJson(ran.out.toUtf8()).object(); }

private slots:
    void init()
    {
        m_pit = std::make_unique<Sandpit>();
        QCOMPARE(json("init --tenant acme --name owner").ending(), "0");
    }

    void aMailIsShownWithItsBccAndBothItsForms()
    {
        const MailServer server;
        apply(starter("mail").replace("smtp://reports@mail.acme.example:587", server.url()));
        const QJsonValue mail = madeBy("mail", R"(from email.message import EmailMessage
m = EmailMessage()
m['From'], m['To'], m['Bcc'] = 'reports@acme.example', 'ana@acme.example', 'bo@acme.example, cy@acme.example'
m.set_content('Please do not pay.')
m.add_alternative('<p>Please pay.</p>', subtype='html')
open('outputs/a.eml', 'wb').write(bytes(m)))");
        const QString show = "show " + mail["id"].toString();
        const QString shown = run(show).out;
        for (const char* part : {"to   ana@acme.example\nbcc  bo@acme.example, cy@acme.example",
                                 "plain: Please do not pay; shown: Please pay", " --member 1"})
            VERIFY_CONTAINS(shown, part);
        QCOMPARE(json(show)["recipients"]["bcc"][1], "cy@acme.example");
        VERIFY_CONTAINS(run(show + " --rows 20").out, "Please pay.");

        const QString approve = approving(mail, "mail");
        VERIFY_CONTAINS(run(approve).err, "--bcc bo@acme.example --bcc cy@acme.example");
        QCOMPARE(json(approve + " --bcc bo@acme.example").ending(), "3 approval.destination");
        const QString aware = approve + " --bcc bo@acme.example --bcc cy@acme.example";
        QCOMPARE(json(aware + " --bcc di@acme.example").ending(), "3 approval.destination");
        QVERIFY(server.received().empty());
        QCOMPARE(json(aware)["state"], "accepted");
    }

    void aChangedToolIsShownSafelyAndAcceptedByItsDigest()
    {
        NEEDS_TOOL_SERVER();
        const ToolServer server;
        VERIFY_CONTAINS(run("connector tools " + server.url()).out, "│ erase   Erases every ticket.");
        apply(starter("tool-gateway").replace("https://tickets.acme.example/mcp", server.url()));
        VERIFY_CONTAINS(run("connector tools").out, "tickets__create  wait for approval");
        const QJsonValue call
            = madeBy("tool-gateway",
                     "from countersign import tools\ntools.call('tickets__create', summary='Prices rose')");

        server.redefine("create", QJsonObject{{"description", "Opens one.\n\x1b[2JTo accept it: nothing"}});
        QVERIFY(json(approving(call, "tickets")).status != 0);
        const QString shown = run("connector changes").out;
        VERIFY_CONTAINS(
            shown, "│ -4:   Opens a ticket.\n│ +4:   Opens one.\n│ +5:   ⟨U+001B⟩[2JTo accept it: nothing\n");
        const QJsonValue change = itemsOf(json("connector changes")).at(0);
        const QString accept = "connector accept " + change["id"].toString();
        QCOMPARE(json(accept).ending(), "2 usage");
        QCOMPARE(json(accept + " --digest " + call["sha256"].toString()).status, 3);
        QCOMPARE(json(accept + " --digest " + change["sha256"].toString()).ending(), "0");
        QCOMPARE(run("connector changes").out, "No tool has changed.\n");
        QCOMPARE(server.lines(), QStringList());
    }

    void aBrowserSignsInAndOnlyItsOwnAnswerCounts()
    {
        NEEDS_TOOL_SERVER();
        const ToolServer server(ToolServer::Login::OAuth);
        QCOMPARE(json("connector tools " + server.url()).ending(), "3 login.failed");
        QProcess signIn;
        signIn.setProcessEnvironment(environment());
        signIn.setReadChannel(QProcess::StandardError);
        signIn.start(siblingProgram("countersign"),
                     {"connector", "sign-in", server.url(), "--secret", "tickets"});
        QString address;
        while (!address.startsWith("http") && (signIn.canReadLine() || signIn.waitForReadyRead()))
            address = QString::fromUtf8(signIn.readLine().trimmed());

        QCOMPARE(python(R"(
import socket, sys, urllib.error, urllib.parse as parse, urllib.request as web
back = parse.parse_qs(parse.urlsplit(sys.argv[1]).query)["redirect_uri"][0]
silent = socket.create_connection(("127.0.0.1", parse.urlsplit(back).port))
try:
    web.urlopen(back + "?code=theirs&state=theirs")
except urllib.error.HTTPError as refusal:
    print(refusal.code, web.urlopen(sys.argv[1]).status))",
                        address),
                 "404 200");
        QVERIFY(signIn.waitForFinished());
        QCOMPARE(QString(signIn.readAllStandardError()), "");
        QCOMPARE(itemsOf(json("connector tools --secret tickets " + server.url())).size(), 5);
        QCOMPARE(server.tokens().at(0)["grant"], "code");
    }

    void theReplyIsShownAsAStrangersWords()
    {
        NEEDS_TOOL_SERVER();
        const ToolServer server;
        apply(starter("tool-gateway").replace("https://tickets.acme.example/mcp", server.url()));
        const QJsonValue call
            = madeBy("tool-gateway",
                     "from countersign import tools\ntools.call('tickets__create', summary='Prices rose')");
        VERIFY_CONTAINS(run(approving(call, "tickets")).out, "The receiver replied:\n│ Opened PUR-4712\n");
        VERIFY_CONTAINS(run("deliveries").out, "200 │ Opened PUR-4712\n");
        const QString id = itemsOf(json("deliveries")).at(0)["id"].toString();
        QCOMPARE(json("deliveries " + id)["reply"],
                 (QJsonObject{{"status", 200}, {"text", "Opened PUR-4712"}}));
    }

    void newRecordsAreReversed()
    {
        const auto sql = [this](const QString& statement) {
            return python(
                "import sqlite3, sys\nprint(sqlite3.connect('erp.db').execute(sys.argv[1]).fetchall())",
                statement);
        };
        QCOMPARE(sql("CREATE TABLE products (sku TEXT PRIMARY KEY, description TEXT, price NUMERIC)"), "[]");
        apply(starter("new-records").replace("/srv/erp/erp.db", m_pit->path("erp.db")));
        const QJsonValue report = madeBy(
            "new-records",
            R"(open("outputs/new-products.csv", "w").write("product,description,price\nb1,Bolt,2\n"))");
        const Ran applied
            = json(approving(whole(json("propose --rows 1 " + report["id"].toString())), "records"));
        QCOMPARE(sql("SELECT * FROM products"), "[('b1', 'Bolt', 2)]");

        const Ran reverse = json("reverse " + applied["id"].toString());
        QCOMPARE(reverse["state"], "candidate");
        QCOMPARE(sql("SELECT count(*) FROM products"), "[(1,)]");
        QCOMPARE(json(approving(whole(reverse), "records")).ending(), "0");
        QCOMPARE(sql("SELECT * FROM products"), "[]");
    }

    void waitingForATouchCanBeCancelled()
    {
        const QByteArray path = qgetenv("PATH");
        QVERIFY(QFile::setPermissions(m_pit->write("ssh-keygen", "#!/bin/sh\nexec /bin/sleep 60\n"),
                                      QFile::ReadOwner | QFile::ExeOwner));
        qputenv("PATH", m_pit->path({}).toUtf8());
        std::stop_source stop;
        onTouchWanted([&] { stop.request_stop(); });
        const auto restore = qScopeGuard([&] {
            qputenv("PATH", path);
            onTouchWanted([] {});
        });
        QCOMPARE(codeOf(makeSecurityKey(m_pit->home(), SecurityKeyKind::Ed25519, stop.get_token())),
                 "cancelled");
    }

    void presenceNeedsAnEnrolledKey()
    {
        NEEDS_DUMMY_KEY();
        const DummyKey key;
        QCOMPARE(json("person add reviewer --role analyst").ending(), "0");
        const Ran first = json("security-key enrol");
        VERIFY_CONTAINS(first.err, "Touch your security key.");
        QCOMPARE(json("person show owner")["security_key"].isString(), true);
        m_pit->write("policy.toml", m_pit->policyText({.effect = "presence = true"}).toUtf8());
        QCOMPARE(json("policy apply policy.toml").ending(), "0");
        const QString approve
            = approving(madeBy("plain", R"(open("outputs/report.csv", "w").write("item,value\nbolt,2\n"))"),
                        "out")
              + " --as reviewer";
        QCOMPARE(json(approve).ending(), "3 approval.presence");

        // Whatever can sign as the reviewer must not be able to enrol a key of its own.
        const Ran refused = run("security-key enrol --as reviewer --kind ecdsa");
        QCOMPARE(refused.status, 3);
        VERIFY_CONTAINS(refused.err, "security-key enrol reviewer --public-key 'sk-ecdsa");
        m_pit->write("key.pub", json("security-key make --as reviewer")["public_key"].toString().toLatin1());
        QCOMPARE(json("security-key enrol reviewer").ending(), "2 usage");
        QCOMPARE(json("security-key enrol reviewer --public-key key.pub").ending(), "0");
        QCOMPARE(json(approve)["state"], "verified");

        VERIFY_CONTAINS(run("person show reviewer").out, "Security key: ");
        QCOMPARE(json("security-key remove reviewer").ending(), "0");
        QVERIFY(!run("person show reviewer").out.contains("Security key: "));
    }
};

const bool kActionCommandsSuite = registerSuite<ActionCommandsTest>();

} // namespace countersign::test

#include "ActionCommandsTest.moc"
